import { MASK } from '@shared/domain/sensitive-files';
import { numberLine } from './numbered-lines';

/** Enough to find the place and to copy from, and it bounds the search. */
const MAX_SHOWN_LINES = 12;
/** Less alike than this, a suggestion would mislead. */
const MIN_LIKENESS = 0.3;

function wordsOf(line: string): Set<string> {
  return new Set(line.toLowerCase().match(/[\p{L}\p{N}_]+/gu));
}

/** The share of words that two lines have in common. */
function likeness(one: Set<string>, other: Set<string>): number {
  const [fewer, more] = one.size < other.size ? [one, other] : [other, one];
  let shared = 0;
  for (const word of fewer) if (more.has(word)) shared++;
  return shared && shared / more.size;
}

/** Tells a model whose text was not found where it probably meant. Both texts have LF line ends. */
export function describeMiss(text: string, sought: string): string {
  if (/^\d+\t/.test(sought)) return 'Leave out the line numbers and the tab after them: they are not part of the file.';
  if (sought.includes(MASK) && !text.includes(MASK)) return `${MASK} stands for a secret. Edit the text around it.`;
  const lines = text.split('\n');
  const soughtWords = sought.trim().split('\n').slice(0, MAX_SHOWN_LINES).map(wordsOf);
  // By the line at which the sought text would start.
  const scores = new Float32Array(lines.length);
  for (const [number, line] of lines.entries()) {
    const words = wordsOf(line);
    for (const [row, wanted] of soughtWords.entries()) {
      if (row <= number) scores[number - row] = (scores[number - row] ?? 0) + likeness(wanted, words);
    }
  }
  let best = { start: -1, score: MIN_LIKENESS * soughtWords.filter(({ size }) => size > 0).length };
  for (const [start, score] of scores.entries()) if (score > best.score) best = { start, score };
  if (best.start < 0) return 'Read the file again, and copy the text exactly.';
  const nearest = lines.slice(best.start, best.start + soughtWords.length);
  const shown = nearest.map((line, row) => numberLine(line, best.start + row + 1)).join('\n');
  return `Copy it exactly, with the same tabs and spaces. The most similar lines are:\n${shown}`;
}
