import path from 'node:path';
import type { ExecScope } from '@shared/workers/exec';
import { readJournal } from '../apply/journal';
import type { Write } from '../apply/step';
import { type Entry, foldersAbove, readEntry, sameContent, statOf } from '../files/entry';
import { withScratchFolder } from '../files/task-folder';
import { captureUserWork } from '../repository/capture';
import { openRepository, pinTrees, type Repository } from '../repository/repository';
import { checkOutItems, listTree, SUBMODULE_MODE } from '../repository/trees';
import { nameSome } from '../wording';
import { readPresent, recordWrites, settleWrites } from './own-writes';

type Files = Map<string, Entry | null>;

const EXECUTE_BITS = 0o111;

/** Git knows only whether a file is a program, so the other permissions are taken to be as they are now. */
function withPresentMode(before: Entry | null, after: Entry | null): Entry | null {
  if (before?.kind !== 'file' || after?.kind !== 'file') return before;
  if (Boolean(before.mode & EXECUTE_BITS) === Boolean(after.mode & EXECUTE_BITS))
    return { ...before, mode: after.mode };
  return { ...before, mode: (after.mode & ~EXECUTE_BITS) | (before.mode & EXECUTE_BITS) };
}

/** The files that differ from a tree, as they were in it. */
async function changedSince(scope: ExecScope, repository: Repository, former: string, since: number): Promise<Files> {
  const { git, prefix } = repository;
  const { tree } = await captureUserWork(scope, repository, prefix);
  const query = ['diff-tree', '-r', '-z', '--name-only', '--no-renames', '--ignore-submodules=all', former, tree];
  const changed = new Set(await git.list([...query, '--', prefix || '.']));
  if (changed.size === 0) return new Map();
  const items = (await listTree(git, ['-r', former])).filter(
    (item) => changed.has(item.path) && item.mode !== SUBMODULE_MODE,
  );
  return withScratchFolder(scope, async (scratch) => {
    const staged = path.join(scratch, 'former');
    await checkOutItems(git, items, staged);
    const existed = new Set(items.map((item) => item.path));
    const files: Files = new Map();
    const movedHere: string[] = [];
    for (const file of changed) {
      const name = file.slice(prefix.length);
      // A changed ignore rule brings up files that were there all along, and a rollback must not delete them.
      const stats = existed.has(file) ? null : await statOf(path.join(scope.projectPath, name));
      if (stats && stats.ctimeMs < since) continue;
      if (stats?.birthtimeMs && stats.birthtimeMs < since) movedHere.push(name);
      const before = existed.has(file) ? await readEntry(path.join(staged, file)) : null;
      files.set(name, withPresentMode(before, await readPresent(scope, name)));
    }
    // One that came from an ignored path was not saved there, so deleting it here would lose the only copy.
    for (const name of movedHere) {
      const present = await readPresent(scope, name);
      if (![...files.values()].some((before) => before && sameContent(before, present))) files.delete(name);
    }
    return files;
  });
}

async function foldersMadeFor(files: string[], { git, prefix }: Repository, former: string): Promise<string[]> {
  if (files.length === 0) return [];
  const known = new Set((await listTree(git, ['-r', '-d', former])).map((item) => item.path));
  return files.flatMap(foldersAbove).filter((folder) => !known.has(prefix + folder));
}

function warnOfRewritten(
  files: string[],
  { prefix, isPrivate, gitDir }: Repository,
  former: string,
): string | undefined {
  if (files.length === 0) return undefined;
  const git = isPrivate ? `git --git-dir '${gitDir}'` : 'git';
  return (
    `These files changed while a check ran, by its doing or yours, and a rollback leaves them: ${nameSome(files)}. ` +
    `"${git} show ${former}:${prefix}PATH" prints one as it was.`
  );
}

/**
 * Saves the files before a command, and returns the function that records what it wrote and may give a warning. People go
 * on editing while a check runs, so of a check's time only changes to the task's own files count as the task's.
 */
export async function watchCommand(scope: ExecScope, isCheck: boolean): Promise<() => Promise<string | undefined>> {
  await settleWrites(scope);
  const own: Files = new Map();
  for (const { to } of (await readJournal(scope)).last.steps) own.set(to, await readPresent(scope, to));
  const since = Date.now();
  const repository = await openRepository(scope);
  const former = (await captureUserWork(scope, repository, repository.prefix)).tree;
  await pinTrees(scope, repository, [former]);

  return async () => {
    const changed = await changedSince(scope, repository, former, since);
    const others: Files = isCheck ? new Map<string, null>() : changed;
    const writes: Write[] = [];
    for (const [file, before] of new Map([...others, ...own])) {
      writes.push({ path: file, before, after: await readPresent(scope, file) });
    }
    await recordWrites(scope, writes, await foldersMadeFor([...others.keys()], repository, former));
    const rewritten = [...changed].flatMap(([file, before]) => (isCheck && before && !own.has(file) ? file : []));
    return warnOfRewritten(rewritten, repository, former);
  };
}
