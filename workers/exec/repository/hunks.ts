import type { FileDiff } from './diff';

function linesAfter(hunkBody: string): string {
  const lines = hunkBody.split(/(?<=\n)/);
  const lacksEnd = (row: number): boolean => lines[row + 1]?.startsWith('\\') === true;
  return lines.map((line, row) => (/^[ +]/.test(line) ? line.slice(1, lacksEnd(row) ? -1 : undefined) : '')).join('');
}

/** The bytes of a file once only the chosen hunks of its diff are made. */
export function spliceHunks(before: Buffer, { change, hunkBodies }: FileDiff, chosen: Set<string>): Buffer {
  const lines = before.toString('latin1').split(/(?<=\n)/);
  let [text, copied] = ['', 0];
  for (const [row, { id, oldStart, oldLines }] of change.hunks.entries()) {
    if (!chosen.has(id)) continue;
    text += lines.slice(copied, oldStart - 1).join('') + linesAfter(hunkBodies[row] ?? '');
    copied = oldStart - 1 + oldLines;
  }
  return Buffer.from(text + lines.slice(copied).join(''), 'latin1');
}
