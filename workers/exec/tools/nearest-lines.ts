import { numberLine } from './numbered-lines';

/** Enough to find the place and to copy from, and it bounds the search. */
const MAX_SHOWN_LINES = 12;
/** Less alike than this, a suggestion would mislead. */
const MIN_LIKENESS = 0.3;

function wordsOf(line: string): Set<string> {
  return new Set(line.toLowerCase().match(/[\p{L}\p{N}_]+/gu));
}

/** The share of words that two lines have in common. */
function likeness(one: Set<string>, other: Set<string> = new Set()): number {
  const [fewer, more] = one.size < other.size ? [one, other] : [other, one];
  let shared = 0;
  for (const word of fewer) if (more.has(word)) shared++;
  return shared && shared / more.size;
}

/** Tells a model whose text was not found where it probably meant. Both texts have LF line ends. */
export function describeMiss(text: string, sought: string): string {
  if (/^\d+\t/.test(sought)) return 'Leave out the line numbers and the tab after them: they are not part of the file.';
  const lines = text.split('\n');
  const fileWords = lines.map(wordsOf);
  const soughtWords = sought.trim().split('\n').slice(0, MAX_SHOWN_LINES).map(wordsOf);
  let best = { start: -1, score: MIN_LIKENESS * soughtWords.filter(({ size }) => size > 0).length };
  for (const start of lines.keys()) {
    const score = soughtWords.reduce((sum, words, row) => sum + likeness(words, fileWords[start + row]), 0);
    if (score > best.score) best = { start, score };
  }
  if (best.start < 0) return 'Read the file again, and copy the text exactly.';
  const nearest = lines.slice(best.start, best.start + soughtWords.length);
  const shown = nearest.map((line, row) => numberLine(line, best.start + row + 1)).join('\n');
  return `Copy it exactly, with the same tabs and spaces. The most similar lines are:\n${shown}`;
}
