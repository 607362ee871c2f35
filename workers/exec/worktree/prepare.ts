import path from 'node:path';
import type { ExecScope } from '@shared/workers/exec';
import { captureUserWork } from '../repository/capture';
import { findHead, openRepository, type Repository } from '../repository/repository';
import { readySlot } from './reset';
import {
  deleteSlot,
  findFreeSlots,
  freeSlot,
  type Slot,
  SLOT_SUFFIX,
  uniqueName,
  updateSlot,
  worktreesFolder,
} from './slots';

/** About as long as a plan takes to write and read. Until then, a second task prepares a slot of its own. */
const RESERVATION_MS = 15 * 60_000;

/** By the slots' names. Only the shared worker prepares, so a slot that is not in here has been abandoned. */
const underWay = new Map<string, { projectFolder: string; ended: Promise<void> }>();

export function isBeingPrepared(name: string): boolean {
  return underWay.has(name);
}

export async function preparationsEnded({ folders }: ExecScope): Promise<void> {
  for (const { projectFolder, ended } of [...underWay.values()]) if (projectFolder === folders.project) await ended;
}

function awaitsAnotherTask({ folders }: ExecScope, { record }: Slot): boolean {
  const isRecent = Date.now() - Date.parse(record.usedAt) < RESERVATION_MS;
  return record.state === 'clean' && record.taskFolder !== folders.task && isRecent;
}

/** Not the uncommitted work, because nothing may be added to the user's repository before a plan is approved. */
async function likelyTree(scope: ExecScope, repository: Repository): Promise<string | undefined> {
  if (repository.isPrivate) return (await captureUserWork(scope, repository, '')).tree;
  return (await findHead(repository))?.tree;
}

export async function prepareSlot(scope: ExecScope, othersWaiting = Infinity): Promise<void> {
  const name = uniqueName('preparing');
  const folder = path.join(await worktreesFolder(scope), name + SLOT_SUFFIX);
  const { promise: ended, resolve: end } = Promise.withResolvers<void>();
  underWay.set(name, { projectFolder: scope.folders.project, ended });
  try {
    const repository = await openRepository(scope);
    const tree = await likelyTree(scope, repository);
    if (!tree) return;
    const slots = await findFreeSlots(scope);
    // Counted and not matched by task, because an approved task takes the newest slot, whoever it was prepared for.
    const reserved = slots.filter((slot) => awaitsAnotherTask(scope, slot)).slice(0, othersWaiting);
    const free = slots.filter((slot) => !reserved.includes(slot));
    const { slot, isClean } = await readySlot(scope, repository, { folder, tree: Promise.resolve(tree), free });
    await updateSlot(slot, { state: isClean ? 'clean' : 'used' });
    await freeSlot(slot);
  } catch (error) {
    await deleteSlot(folder);
    throw error;
  } finally {
    underWay.delete(name);
    end();
  }
}
