import { createI18n } from 'vue-i18n';
import { messages as english } from './en';
import { messages as chinese } from './zh-CN';

export const messages = { en: english, 'zh-CN': chinese };

type Locale = keyof typeof messages;

type KeysOf<Tree> = {
  [Key in keyof Tree & string]: Tree[Key] extends string ? Key : `${Key}.${KeysOf<Tree[Key]>}`;
}[keyof Tree & string];
type MessageKey = KeysOf<typeof messages.en>;

export const i18n = createI18n({ legacy: false, locale: 'en' as Locale, messages });
export const locale = i18n.global.locale;

/** Messages without values, once looked up. Every row of a list asks for the same few. */
const plainMessages: Record<Locale, Map<MessageKey, string>> = { en: new Map(), 'zh-CN': new Map() };

/** vue-i18n's own `t` takes any string; this one takes only keys that exist. `count` picks the plural form. */
export function t(key: MessageKey, values?: Record<string, string | number>): string {
  if (values) return i18n.global.t(key, values);
  const known = plainMessages[locale.value];
  const message = known.get(key) ?? i18n.global.t(key, {});
  known.set(key, message);
  return message;
}
