import { realpath } from 'node:fs/promises';
import { relative, resolve, sep } from 'node:path';
import { Git } from '@shared/node/git';
import type { IndexedProject } from '@shared/workers/indexer';
import { type FileEntry, isUnchanged, lookAt } from './entry';
import { FileSet, sensitivePaths } from './file-set';
import { askGit, listProject } from './listing';

/** A line of `ls-files --stage -v` for a plain file that git does compare with the disk. */
const ordinaryFile = /^H 100\d+ (\w+) 0\t/;

/** The blob ids of the worktree's files that are as git checked them out. */
async function untouchedBlobs(worktree: IndexedProject, staged: Promise<string[]>): Promise<Map<string, string>> {
  const git = await Git.in(worktree.root, worktree.env).withoutRepositoryFilters();
  const touched = new Set(await git.list(['diff-files', '-z', '--name-only', '--relative', '--ignore-submodules=all']));
  const blobs = new Map<string, string>();
  for (const line of await staged) {
    const [start, id] = ordinaryFile.exec(line) ?? [];
    const path = line.slice(start?.length);
    if (id && !touched.has(path)) blobs.set(path, id);
  }
  return blobs;
}

/**
 * A task's files. One whose content the project's index has is given the project's entry, and so its postings; any other
 * is pending, and is read by each query. So it does not matter how far the user's checkout has moved on.
 */
export async function overlayOf(
  project: IndexedProject,
  indexed: FileSet,
  root: string,
  former?: FileSet,
): Promise<FileSet> {
  const worktree = { ...project, root };
  const staged = askGit(worktree, ['ls-files', '-z', '--stage', '-v']);
  const tracked = staged.then((lines) => lines.map((line) => line.slice(line.indexOf('\t') + 1)));
  const [{ paths, complete }, blobs] = await Promise.all([
    listProject(worktree, tracked),
    untouchedBlobs(worktree, staged).catch(() => new Map<string, string>()),
  ]);
  const isSensitive = sensitivePaths(project);
  const files = new FileSet(root);
  await files.setEach([...paths], (path): FileEntry | null => {
    const [shared, id] = [indexed.get(path), blobs.get(path)];
    if (id && (shared?.hash === id || shared?.lfHash === id)) return shared;
    const [seen, known] = [lookAt(root, path, isSensitive(path)), former?.get(path)];
    // The same entry keeps what has been cached for it.
    if (seen && known && isUnchanged(known, seen)) return known;
    const isSameBinary = id && seen?.omitted === null && shared?.omitted === 'binary' && shared.size === seen.size;
    return isSameBinary ? shared : seen;
  });
  files.isComplete = complete;
  return files;
}

/** Looks again at the edited files alone. False where that may not be enough, such as after an edit of ignore rules. */
export async function followEdits(project: IndexedProject, files: FileSet, edited: string[]): Promise<boolean> {
  const { root } = files;
  const isSensitive = sensitivePaths(project);
  for (const given of edited) {
    const path = relative(root, await realpath(resolve(root, given)).catch(() => root)).replaceAll(sep, '/');
    if (!files.get(path) || /(ignore|\.gitattributes)$/i.test(path)) return false;
    files.set(path, lookAt(root, path, isSensitive(path)));
  }
  return true;
}
