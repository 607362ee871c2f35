import path from 'node:path';
import { isSensitivePath } from '@shared/domain/sensitive-files';
import type { ExecScope, Snapshot, TreePair } from '@shared/workers/exec';
import { foldersAbove, statOf } from '../files/entry';
import { captureOwnChange } from '../in-place/trees';
import { captureTree, captureUserWork, measureNewFiles } from '../repository/capture';
import { diffTrees } from '../repository/diff';
import { findHead, openRepository, pinTrees, type Repository } from '../repository/repository';
import { readWorktreeRecord, requireWorktree, snapshotIndex, worktreeRecord } from './record';

/** The tasks whose check is running in this process. After a crash there are none, and the record alone tells. */
const checking = new Set<string>();

/** Git refuses a path behind a link, which a command can put in the place of a folder. */
async function withoutLinkedPaths(top: string, paths: string[]): Promise<string[]> {
  const kept: string[] = [];
  for (const file of paths) {
    const folders = await Promise.all(foldersAbove(file).map((folder) => statOf(path.join(top, folder))));
    if (folders.every((stats) => stats?.isDirectory())) kept.push(file);
  }
  return kept;
}

export async function captureWorktree(scope: ExecScope, { git, prefix }: Repository): Promise<string> {
  const record = await readWorktreeRecord(scope);
  const { path: top } = requireWorktree(scope);
  const written = new Set(record.written);
  const known = new Set(record.byProducts);
  const included = new Set(record.included);
  let byProducts: string[] = [];
  const tree = await captureTree(scope, {
    git: git.withWorkTree(top),
    seed: snapshotIndex(scope),
    updatesSeed: true,
    within: { tracked: prefix, untracked: prefix },
    async admit(untracked) {
      const isByProduct = (file: string): boolean => record.checkStarted || known.has(file);
      const byCommands = untracked.filter(
        (file) => !written.has(file) && !included.has(file) && !isSensitivePath(file),
      );
      byProducts = byCommands.filter(isByProduct);
      const byTools = await withoutLinkedPaths(
        top,
        record.written.filter((file) => !included.has(file)),
      );
      return (await measureNewFiles(top, [...byTools, ...byCommands.filter((file) => !isByProduct(file))])).taken;
    },
  });
  const updated = { ...record, written: [], byProducts, checkStarted: checking.has(scope.taskId) };
  if (JSON.stringify(updated) !== JSON.stringify(record)) await worktreeRecord.write(scope, updated);
  return tree;
}

/** Takes in what the model has made so far, so that whatever appears from now on is known to be a by-product. */
export async function beginCheck(scope: ExecScope): Promise<void> {
  const repository = await openRepository(scope);
  await captureWorktree(scope, repository);
  await worktreeRecord.write(scope, { ...(await readWorktreeRecord(scope)), checkStarted: true });
  checking.add(scope.taskId);
}

export function endCheck(scope: ExecScope): void {
  checking.delete(scope.taskId);
}

/** Sets the last check's by-products aside before another command can add files of its own. */
export async function settleLastCheck(scope: ExecScope): Promise<void> {
  if ((await readWorktreeRecord(scope)).checkStarted) await captureWorktree(scope, await openRepository(scope));
}

/** The worktree against its base or, without one, the user's files against HEAD. */
export async function captureChange(scope: ExecScope, repository: Repository): Promise<TreePair> {
  if (scope.worktree?.inPlace) return captureOwnChange(scope, repository);
  if (scope.worktree) return { baseTree: scope.worktree.baseTree, tree: await captureWorktree(scope, repository) };
  const [head, { tree }] = await Promise.all([
    findHead(repository),
    captureUserWork(scope, repository, repository.prefix),
  ]);
  // An index that does not exist is an empty one, in whichever hash the repository uses.
  const noIndex = repository.git.withVariables({ GIT_INDEX_FILE: path.join(scope.folders.task, 'empty.index') });
  return { baseTree: head?.tree ?? (await noIndex.text(['write-tree'])), tree };
}

export async function snapshot(scope: ExecScope): Promise<Snapshot> {
  const repository = await openRepository(scope);
  const pair = await captureChange(scope, repository);
  const [diffs] = await Promise.all([
    diffTrees(repository, pair),
    pinTrees(scope, repository, [pair.baseTree, pair.tree]),
  ]);
  return { ...pair, changes: diffs.map(({ change }) => change) };
}
