import { ForgeError } from '@shared/errors';
import { dim, oneLine } from './terminal/text';

export type Value = string | number | string[];

/** A setting by its name, in any letter case. */
export function findEntry<Name extends string, Entry>(entries: [Name, Entry][], given: string): [Name, Entry] {
  const found = entries.find(([name]) => name.toLowerCase() === given.toLowerCase());
  if (found) return found;
  throw new ForgeError('INVALID_INPUT', `There is no setting "${given}".`, {
    detail: `Choose from: ${entries.map(([name]) => name).join(', ')}.`,
  });
}

/** What does not fit goes as it was typed, and the broker says what is wrong with it. */
export function parseValue(name: string, { initial }: { initial: Value }, words: string[]): Value {
  if (Array.isArray(initial)) return words.filter((word) => word !== '');
  const [text = '', ...rest] = words;
  if (rest.length > 0)
    throw new ForgeError('INVALID_INPUT', `${name} takes one value.`, { detail: 'Put it in quotes if it has spaces.' });
  return typeof initial === 'number' && /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text;
}

/** For scripts: a list has one entry a line. */
export function plainValue(value: Value): string {
  return [value].flat().join('\n');
}

export function shownValue(value: Value): string {
  return oneLine([value].flat().join(', ')) || dim('(empty)');
}
