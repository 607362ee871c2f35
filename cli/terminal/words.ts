// Commands print English, which scripts rely on. The terminal mode shows the same views in the user's language.
import { type Catalogue, createTranslator } from '@shared/sentences/translator';

let own = new Map<string, string>();
let translateReceived = (text: string): string => text;

/** `phrases` are the command line's own, and `sentences` those of the broker and its workers. */
export function speak(phrases: Catalogue, sentences: Catalogue): void {
  own = new Map(Object.entries(phrases));
  translateReceived = createTranslator({ ...sentences, ...phrases });
}

/**
 * As a tag, it translates the template and leaves the values alone. As a function, it translates a finished text of
 * ForgePilot's own, and is never for the words of a user, a repository or a model.
 */
export function t(text: TemplateStringsArray | string, ...values: (string | number)[]): string {
  if (typeof text === 'string') return own.get(text) ?? translateReceived(text);
  const translation = own.get(text.reduce((key, part, index) => `${key}{${index - 1}}${part}`));
  if (translation === undefined) return String.raw({ raw: text }, ...values);
  return translation.replace(/\{(\d)\}/g, (_gap, index: string) => String(values[Number(index)]));
}
