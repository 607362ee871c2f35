import fs from 'node:fs/promises';
import path from 'node:path';
import type { Change, FileSides } from '@shared/domain/changes';
import { clipEnd } from '@shared/domain/clip';
import { shownPaths } from '@shared/domain/shown-paths';
import type { ExecScope, TreePair } from '@shared/workers/exec';
import writeFileAtomic from 'write-file-atomic';
import { isBinary } from '../files/entry';
import { artifactPath, withScratchFolder } from '../files/task-folder';
import { diffTree, type FileDiff } from './diff';
import { openRepository } from './repository';
import { findInTree, FOLDER_MODE, readBlob, SUBMODULE_MODE } from './trees';

/** About 15,000 tokens, which leaves a small model room to answer. */
const MAX_DESCRIPTION_LENGTH = 60_000;
/** Enough to see what kind of change a file has. */
const MIN_FILE_SHARE_LENGTH = 2000;
/** The diff editor grows slow beyond this. */
export const MAX_SIDE_BYTES = 2 * 1024 * 1024;

export async function writePatch(scope: ExecScope, { baseTree, tree }: TreePair): Promise<string> {
  const { git, prefix, patchPrefix } = await openRepository(scope);
  const name = `patch-${baseTree}-${tree}.diff`;
  // A rename's header lines take no prefix.
  const layout = patchPrefix ? [`--src-prefix=a/${patchPrefix}`, `--dst-prefix=b/${patchPrefix}`] : ['--find-renames'];
  await withScratchFolder(scope, async (scratch) => {
    const draft = path.join(scratch, name);
    await git.run([...diffTree, ...layout, '--binary', `--output=${draft}`, baseTree, tree, '--', prefix || '.']);
    await fs.rename(draft, await artifactPath(scope, name));
  });
  return name;
}

/** The diffs that a model may see, and what to tell it of the others. Either name of a renamed file hides it. */
export function hideDiffs({ shown }: ExecScope, all: FileDiff[]): { diffs: FileDiff[]; notes: string[] } {
  const isShown = shownPaths(shown?.paths);
  const diffs = all.filter(({ change: { path, from = path } }) => isShown(path) && isShown(from));
  const hidden = all.length - diffs.length;
  return { diffs, notes: hidden > 0 ? [`[Changed files that are sensitive or hidden from tasks: ${hidden}.]`] : [] };
}

/** The longest files are cut first, so that one lockfile cannot push the source out. `cut` names those not shown whole. */
export function shareOutDiffs(scope: ExecScope, all: FileDiff[], maxLength: number): { text: string; cut: string[] } {
  if (all.length === 0) return { text: 'No changes.', cut: [] };
  const { diffs, notes } = hideDiffs(scope, all);
  const files = diffs.map(({ change, patch }) => ({
    path: change.path,
    text: Buffer.from(patch, 'latin1').toString(),
  }));
  let share = maxLength;
  const lengthAtShare = (): number => files.reduce((sum, { text }) => sum + Math.min(text.length, share), 0);
  while (share > MIN_FILE_SHARE_LENGTH && lengthAtShare() > maxLength) share = Math.floor(share * 0.9);

  let description = notes.map((note) => `${note}\n`).join('');
  const cut: string[] = [];
  for (const [shown, { path, text }] of files.entries()) {
    if (description.length >= maxLength + MIN_FILE_SHARE_LENGTH) {
      const left = files.slice(shown).map((file) => file.path);
      const note = `[${left.length} more files are not shown. Use get_git_status, and get_git_diff with a path.]`;
      return { text: description + note, cut: [...cut, ...left] };
    }
    if (text.length > share) cut.push(path);
    description += text.length <= share ? text : `${clipEnd(text, share)}\n[Cut short. Use read_file for the rest.]\n`;
  }
  return { text: description, cut };
}

export function describeDiffs(scope: ExecScope, all: FileDiff[]): string {
  return shareOutDiffs(scope, all, MAX_DESCRIPTION_LENGTH).text;
}

export async function writeFileSides(
  scope: ExecScope,
  { baseTree, tree }: TreePair,
  change: Pick<Change, 'path' | 'from'>,
): Promise<FileSides> {
  const { git, prefix } = await openRepository(scope);
  const load = async (root: string, file: string): Promise<{ id: string; bytes: Buffer } | 'tooLarge' | null> => {
    const item = await findInTree(git, root, prefix + file);
    if (!item || item.mode === FOLDER_MODE || item.mode === SUBMODULE_MODE) return null;
    if (Number(await git.text(['cat-file', '-s', item.id])) > MAX_SIDE_BYTES) return 'tooLarge';
    return { id: item.id, bytes: await readBlob(git, item.id) };
  };
  const [before, after] = await Promise.all([load(baseTree, change.from ?? change.path), load(tree, change.path)]);
  if (before === 'tooLarge' || after === 'tooLarge') return { before: null, after: null, notShown: 'tooLarge' };
  if ([before, after].some((side) => side && isBinary(side.bytes))) {
    return { before: null, after: null, notShown: 'binary' };
  }
  const store = async (side: typeof before): Promise<string | null> => {
    if (!side) return null;
    const name = `file-${side.id}.txt`;
    await writeFileAtomic(await artifactPath(scope, name), side.bytes, { fsync: false });
    return name;
  };
  return { before: await store(before), after: await store(after) };
}
