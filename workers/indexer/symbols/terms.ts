// The terms by which the store finds files. A term only leads to a file: its outline has the last word.
import { crc32 } from 'node:zlib';
import { gradeOf } from './order';
import type { ParsedSymbol } from './parsed';

/** Ends a name. It sorts before all that a name can hold, so a name comes before those that it begins. */
export const NAME_END = '!';
const [WORD_MARK, HASH_MARK] = ['#', '$'];
export const TERM_CHARACTERS = `_${NAME_END}${WORD_MARK}${HASH_MARK}`;

const MAX_TERM_CHARACTERS = 48;
/** A file with more is a table, such as of registers. Its constants get a short hash each, of their whole name. */
const MAX_SPELLED_CONSTANTS = 200;
/** Among millions of constants, one name in twenty then leads to a wrong file. */
const HASH_VALUES = 36 ** 5;

export function stemOf(name: string): string {
  return name
    .slice(0, MAX_TERM_CHARACTERS)
    .toLowerCase()
    .replace(/[^\w\u0080-\ud7ff]/g, '_');
}

/** Tells most spellings of one name apart. */
export function caseMarkOf(name: string): string {
  return name === name.toLowerCase() ? '' : (crc32(name) % 36).toString(36);
}

export function hashTermOf(name: string): string {
  return HASH_MARK + (crc32(name.toLowerCase()) % HASH_VALUES).toString(36);
}

function wordsOf(name: string): string[] {
  return name.match(/[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])/g) ?? [];
}

export function wordTermsOf(name: string): string[] {
  return wordsOf(name).map((word) => WORD_MARK + word.toLowerCase());
}

export function termsOf(symbols: ParsedSymbol[]): string {
  const isTable = symbols.filter(({ kind }) => kind === 'constant').length > MAX_SPELLED_CONSTANTS;
  const [terms, words] = [[] as string[], new Set<string>()];
  for (const symbol of symbols) {
    const { name, kind } = symbol;
    if (isTable && kind === 'constant') terms.push(hashTermOf(name));
    else {
      terms.push(stemOf(name) + NAME_END + gradeOf(symbol) + caseMarkOf(name));
      for (const word of wordsOf(name)) words.add(word);
    }
  }
  // SQLite folds the case.
  for (const word of words) terms.push(WORD_MARK + word);
  return terms.join(' ');
}
