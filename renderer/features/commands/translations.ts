import { locale, messages } from '../../locales';

type Tree = { readonly [key: string]: string | Tree };

const GAP = /\{(\w+)\}/;

/** Each wording of one language, with the other's wordings of the same message. Plural forms count singly. */
function pairsOf(from: string | Tree, to: string | Tree | undefined): [string, string[]][] {
  if (typeof from === 'string')
    return typeof to === 'string' ? from.split(' | ').map((form) => [form, to.split(' | ')]) : [];
  return typeof to === 'object' ? Object.entries(from).flatMap(([key, part]) => pairsOf(part, to[key])) : [];
}

/** What `text` has in the gaps of `wording`, if it is of that wording. */
function gapsOf(text: string, wording: string): Record<string, string> | undefined {
  const parts = wording.split(GAP);
  if (!text.startsWith(parts[0] ?? '') || !text.endsWith(parts.at(-1) ?? '')) return undefined;
  // One of gaps alone would fit any text.
  if (!parts.some((part, at) => at % 2 === 0 && /\p{L}/u.test(part))) return undefined;
  const pattern = parts.map((part, at) => (at % 2 ? '(.+?)' : part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))).join('');
  const found = new RegExp(`^${pattern}$`).exec(text)?.slice(1);
  return found && Object.fromEntries(found.map((value, at) => [parts[2 * at + 1] ?? '', value]));
}

/** How a text that the window showed in another language may read now. Several messages can share a wording. */
export function inPresentLanguage(text: string): string[] {
  const pairs = Object.entries(messages).flatMap(([language, tree]) =>
    language === locale.value ? [] : pairsOf(tree, messages[locale.value]),
  );
  const readings = pairs.flatMap(([wording, forms]) => {
    const gaps = gapsOf(text, wording);
    return gaps ? forms.map((form) => form.replace(new RegExp(GAP, 'g'), (_, name: string) => gaps[name] ?? '')) : [];
  });
  return [...new Set(readings)];
}
