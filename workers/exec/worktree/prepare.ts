import path from 'node:path';
import type { ExecScope } from '@shared/workers/exec';
import { captureUserWork } from '../repository/capture';
import { findHead, openRepository, type Repository } from '../repository/repository';
import { readySlot } from './reset';
import { deleteSlot, freeSlot, SLOT_SUFFIX, uniqueName, updateSlot, worktreesFolder } from './slots';

/** By the slot's name. Only the shared worker prepares, so a slot that is not in here has been abandoned. */
const underWay = new Map<string, AbortController>();

export function isBeingPrepared(name: string): boolean {
  return underWay.has(name);
}

/** Git would otherwise outlive the worker, and go on checking out. */
export function stopPreparing(): void {
  for (const stop of underWay.values()) stop.abort();
}

/** Not the uncommitted work, because nothing may be added to the user's repository before a plan is approved. */
async function likelyTree(scope: ExecScope, repository: Repository): Promise<string | undefined> {
  if (repository.isPrivate) return (await captureUserWork(scope, repository, '')).tree;
  return (await findHead(repository))?.tree;
}

export async function prepareSlot(scope: ExecScope): Promise<void> {
  const name = uniqueName('preparing');
  const folder = path.join(await worktreesFolder(scope), name + SLOT_SUFFIX);
  const stop = new AbortController();
  underWay.set(name, stop);
  try {
    const opened = await openRepository(scope);
    const repository = { ...opened, git: opened.git.withSignal(stop.signal) };
    const tree = await likelyTree(scope, repository);
    if (!tree) return;
    const { slot, isClean } = await readySlot(scope, repository, folder, Promise.resolve(tree));
    await updateSlot(slot, { state: isClean ? 'clean' : 'used' });
    await freeSlot(slot);
  } catch (error) {
    await deleteSlot(folder);
    throw error;
  } finally {
    underWay.delete(name);
  }
}
