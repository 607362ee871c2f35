import { clipEnd } from '@shared/domain/clip';
import type { ExecScope } from '@shared/workers/exec';
import type { ChangePart, Division } from '@shared/workers/exec-modes';
import type { FileDiff } from '../repository/diff';
import { hideDiffs, shareOutDiffs } from '../repository/patches';

/** A longer line is minified or data. */
const MAX_LINE_LENGTH = 2000;
const hunkHeader = /^@@ -\d+(?:,\d+)? \+(\d+)/;

interface Piece {
  path: string;
  text: string;
  isCut: boolean;
}

/** One file's diff, in pieces that each fit in a part and each say which file and line they begin at. */
function piecesOf({ change: { path }, patch }: FileDiff, partLength: number): Piece[] {
  const text = Buffer.from(patch, 'latin1').toString();
  if (text.length <= partLength) return [{ path, text, isCut: false }];
  let piece: Piece = { path, text: '', isCut: false };
  const pieces = [piece];
  let nextLine = 0;
  for (const whole of text.slice(0, -1).split('\n')) {
    const line = clipEnd(whole, MAX_LINE_LENGTH);
    if (piece.text.length + line.length >= partLength) {
      pieces.push((piece = { path, text: `[The diff of ${path} goes on, at its line ${nextLine}.]\n`, isCut: false }));
    }
    piece.text += `${line}\n`;
    piece.isCut ||= line !== whole;
    const start = hunkHeader.exec(line)?.[1];
    if (start) nextLine = Number(start);
    else if (/^[ +]/.test(line)) nextLine++;
  }
  return pieces;
}

export function describePart(scope: ExecScope, all: FileDiff[], division: Division & { part: number }): ChangePart {
  const { partLength, maxParts, part } = division;
  const { diffs, notes } = hideDiffs(scope, all);
  const visible = new Set(diffs);
  const hidden = all.filter((diff) => !visible.has(diff)).map(({ change }) => change.path);
  if (maxParts === 1) {
    const { text, cut } = shareOutDiffs(scope, all, partLength);
    return { text, count: 1, notShown: [...cut, ...hidden] };
  }

  // Files that fill parts by themselves come last, so that a lockfile is the first to fall off the end.
  const bulk = ({ patch }: FileDiff): number => (patch.length > partLength ? patch.length : 0);
  const parts: string[] = [];
  const notShown = new Set<string>();
  for (const diff of diffs.toSorted((one, other) => bulk(one) - bulk(other))) {
    for (const { path, text, isCut } of piecesOf(diff, partLength)) {
      const open = parts.at(-1);
      if (open !== undefined && open.length + text.length <= partLength) parts[parts.length - 1] = open + text;
      else if (parts.length < maxParts) parts.push(text);
      else notShown.add(path);
      if (isCut) notShown.add(path);
    }
  }
  const text = [...notes, parts[part] ?? ''].join('\n');
  return { text, count: Math.max(1, parts.length), notShown: [...notShown, ...hidden] };
}
