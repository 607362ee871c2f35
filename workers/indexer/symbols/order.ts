import type { ParsedSymbol } from './parsed';

export const Fit = { exact: 0, otherCase: 1, start: 2, inside: 3 } as const;
export const Grade = { exported: 0, exportedMember: 1, local: 2, prototype: 3, test: 4, text: 5 } as const;

const testPath =
  /(?:^|\/)(?:tests?|__tests__|testing|specs?|fixtures|testdata)\/|(?:^|\/)test_[^/]*$|(?:[._-](?:test|spec)|Tests?)\.\w+$/;

export function gradeOf({ kind, exported, isPrototype }: ParsedSymbol): number {
  if (kind === 'key' || kind === 'heading') return Grade.text;
  if (kind === 'test') return Grade.test;
  if (isPrototype) return Grade.prototype;
  if (!exported) return Grade.local;
  return kind === 'method' || kind === 'constant' ? Grade.exportedMember : Grade.exported;
}

/** Lower is better: by the fit, then source before tests before keys and headings, then by grade, then shorter names. */
export function rankOf(fit: number, grade: number, path: string, nameLength: number): number {
  // A key can stand in twenty translations, so even an exact one follows the code whose names begin with the query.
  const [place, group] =
    grade === Grade.text
      ? [Math.max(fit, Fit.start), 2 + fit]
      : [fit, Number(grade === Grade.test || testPath.test(path))];
  return ((place * 10 + group) * 10 + grade) * 1000 + nameLength;
}
