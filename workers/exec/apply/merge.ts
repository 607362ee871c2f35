import fs from 'node:fs/promises';
import path from 'node:path';
import { Git, type GitResult } from '@shared/node/git';
import type { ExecScope } from '@shared/workers/exec';
import { type Entry, isBinary, sameContent } from '../files/entry';
import { lineEndsIn, restoreLineEnds, withLf } from '../files/line-ends';
import { withScratchFolder } from '../files/task-folder';

/** `merge-file` exits with its number of conflicts, up to this. */
const MAX_CONFLICT_EXIT_CODE = 127;

/** The file on disk, and the two ends of the change to make to it. */
type Sides<Side> = [present: Side, before: Side, after: Side];

function mergeFiles(scope: ExecScope, contents: Buffer[]): Promise<GitResult> {
  return withScratchFolder(scope, async (scratch) => {
    const files = contents.map((_, side) => path.join(scratch, String(side)));
    await Promise.all(files.map((file, side) => fs.writeFile(file, contents[side] ?? '')));
    const labels = ['yours', 'base', 'task'].flatMap((label) => ['-L', label]);
    return Git.in(scratch, scope.env).run(['merge-file', '--stdout', ...labels, ...files], {
      accepts: (code) => code > 0 && code <= MAX_CONFLICT_EXIT_CODE,
    });
  });
}

/** For a person to finish. */
export async function mergeWithMarkers(scope: ExecScope, texts: Sides<string>): Promise<Buffer> {
  return (
    await mergeFiles(
      scope,
      texts.map((text) => Buffer.from(text)),
    )
  ).stdout;
}

/** Texts are latin1, one character a byte, so that any encoding passes through unharmed. Null is a conflict. */
async function mergeExactly(scope: ExecScope, texts: Sides<string>): Promise<string | null> {
  const { exitCode, stdout } = await mergeFiles(
    scope,
    texts.map((text) => Buffer.from(text, 'latin1')),
  );
  return exitCode === 0 ? stdout.toString('latin1') : null;
}

/** Git lets a file's line ends on disk differ from a checkout's without calling it changed, and so must we. */
async function mergeText(scope: ExecScope, texts: Sides<string>): Promise<string | null> {
  const exact = await mergeExactly(scope, texts);
  if (exact !== null || !texts.some((text) => text.includes('\r'))) return exact;
  const [present, before, after] = texts;
  const [endsBefore, endsAfter] = [lineEndsIn(before), lineEndsIn(after)];
  const convertsLineEnds = endsBefore.size > 0 && [...endsAfter].some((end) => !endsBefore.has(end));
  if (convertsLineEnds) return null;
  const merged = await mergeExactly(scope, [withLf(present), withLf(before), withLf(after)]);
  return merged === null ? null : restoreLineEnds(present, merged, [...endsAfter][0] ?? '\n');
}

/** Keeps the user's permissions, but for the bits that the change itself turns on or off. */
export function mergeMode(...[present, before, after]: Sides<Entry>): number {
  if (present.kind !== after.kind || before.kind !== after.kind) return after.mode;
  if (present.mode === before.mode) return after.mode;
  // Only those who may read the file get to run it.
  const gained = after.mode & ~before.mode & (present.mode >> 2) & 0o111;
  return (present.mode & ~(before.mode & ~after.mode)) | gained;
}

export function isText({ kind, bytes }: Entry): boolean {
  return kind === 'file' && !isBinary(bytes);
}

export function sameButForLineEnds(one: Entry, other: Entry): boolean {
  const plain = ({ bytes }: Entry): string => withLf(bytes.toString('latin1'));
  return sameContent(one, other) || (isText(one) && isText(other) && plain(one) === plain(other));
}

/** Null is a conflict. */
export async function mergeEntries(scope: ExecScope, ...sides: Sides<Entry>): Promise<Entry | null> {
  const [present, before, after] = sides;
  const mode = mergeMode(...sides);
  if (sameContent(present, before) || sameContent(present, after)) return { ...after, mode };
  if (sameContent(before, after)) return present.kind === after.kind ? { ...present, mode } : present;
  if (!sides.every(isText)) return null;
  const merged = await mergeText(scope, sides.map(({ bytes }) => bytes.toString('latin1')) as Sides<string>);
  return merged === null ? null : { kind: 'file', bytes: Buffer.from(merged, 'latin1'), mode };
}
