import { diffArrays } from 'diff';

/** Comparing blocks the worker, and its time grows with the square of this. */
const MAX_COMPARED_EDITS = 3000;

/** The lines from `start` up to `end` give way to `text`. */
interface Splice {
  start: number;
  end: number;
  text: string;
}

/** One character a byte, so that any encoding passes through unharmed. */
function linesOf(bytes: Buffer): string[] {
  return bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function splicesBetween(from: string[], to: string[]): Splice[] | null {
  const parts = diffArrays(from, to, { maxEditLength: MAX_COMPARED_EDITS });
  if (!parts) return null;
  const splices: Splice[] = [];
  let row = 0;
  for (const { added, removed, value } of parts) {
    const start = row;
    if (!added) row += value.length;
    if (!added && !removed) continue;
    const [last, text] = [splices.at(-1), added ? value.join('') : ''];
    if (last?.end === start) Object.assign(last, { end: row, text: last.text + text });
    else splices.push({ start, end: row, text });
  }
  return splices;
}

function overlap(one: Splice, other: Splice): boolean {
  return (one.start < other.end && other.start < one.end) || (one.start === other.start && one.end === other.end);
}

/**
 * Undoes in `present` the change from `before` to `after`, except in blocks of lines that have been edited since. Git
 * would also spare a block that an edit merely lies next to. Null where the files differ too much to be compared.
 */
export function takeOut(present: Buffer, before: Buffer, after: Buffer): Buffer | null {
  const lines = linesOf(after);
  const [edits, reversals] = [splicesBetween(lines, linesOf(present)), splicesBetween(lines, linesOf(before))];
  if (!edits || !reversals) return null;
  const splices = [...edits, ...reversals.filter((reversal) => !edits.some((edit) => overlap(edit, reversal)))];
  const pieces: string[] = [];
  let copied = 0;
  for (const { start, end, text } of splices.sort((one, other) => one.start - other.start || one.end - other.end)) {
    pieces.push(lines.slice(copied, start).join(''), text);
    copied = end;
  }
  const filled = [...pieces, lines.slice(copied).join('')].filter(Boolean);
  // A line that was the last and had no end may be followed by the user's now.
  const ended = filled.map((piece, row) => (row === filled.length - 1 || piece.endsWith('\n') ? piece : `${piece}\n`));
  return Buffer.from(ended.join(''), 'latin1');
}
