import fs from 'node:fs/promises';
import path from 'node:path';
import type { ExecScope } from '@shared/workers/exec';
import { whileBusy } from '../files/busy';
import { statOf, unlessMissing } from '../files/entry';
import { openRepository, type Repository } from '../repository/repository';
import { dropUnusedBranch } from './branch';
import { removeFolder } from './folders';
import { snapshotIndex, worktreeRecord } from './record';
import { deleteSlot, freeSlot, readSlot, SLOT_SUFFIX, slotFiles, updateSlot, worktreesFolder } from './slots';

/** Each task has a path of its own, so an editor or a cache that remembers an earlier task's cannot reach it. */
export async function worktreeFolder(scope: ExecScope): Promise<string> {
  return path.join(await worktreesFolder(scope), scope.taskId);
}

/** The names under which git knows a worktree in this folder. */
export async function registeredNames({ commonDir }: Repository, folder: string): Promise<string[]> {
  const registry = path.join(commonDir, 'worktrees');
  const names: string[] = [];
  for (const name of (await unlessMissing(fs.readdir(registry))) ?? []) {
    const gitFile = await unlessMissing(fs.readFile(path.join(registry, name, 'gitdir'), 'utf8'));
    if (gitFile && path.resolve(path.dirname(gitFile.trim())) === folder) names.push(name);
  }
  return names;
}

/** `worktree remove` refuses a half-made worktree, and `worktree prune` would also take the user's unmounted ones. */
export async function unregister(repository: Repository, folder: string): Promise<void> {
  for (const name of await registeredNames(repository, folder)) {
    await removeFolder(path.join(repository.commonDir, 'worktrees', name));
  }
}

/** Takes away the folder and git's note of it, and leaves the branch. Only a whole worktree can become a free slot. */
export async function clearWorktree(
  scope: ExecScope,
  repository: Repository | null,
  keepsSlot: boolean,
): Promise<void> {
  const folder = await worktreeFolder(scope);
  const [slot, stats] = await Promise.all([readSlot(folder + SLOT_SUFFIX), statOf(folder)]);
  const isReusable = keepsSlot && repository && slot?.record.state === 'inUse' && stats?.isDirectory();
  if (slot) await updateSlot(slot, { state: 'used' });
  await worktreeRecord.remove(scope);
  await fs.rm(snapshotIndex(scope), { force: true });
  if (repository) await unregister(repository, folder);
  if (isReusable) {
    await whileBusy(() => fs.rename(folder, slotFiles(slot)));
    await freeSlot(slot);
  } else {
    await removeFolder(folder);
    await deleteSlot(folder + SLOT_SUFFIX);
  }
}

export async function removeWorktree(scope: ExecScope, { keepsSlot = true } = {}): Promise<void> {
  const repository = (await statOf(scope.projectPath)) && (await openRepository(scope));
  await clearWorktree(scope, repository, keepsSlot);
  if (repository) await dropUnusedBranch(scope, repository);
}
