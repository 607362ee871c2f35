import fs from 'node:fs/promises';
import path from 'node:path';
import type { ExecScope } from '@shared/workers/exec';
import { statOf } from '../files/entry';
import { openRepository, type Repository } from '../repository/repository';
import { dropUnusedBranch } from '../worktree/branch';
import { removeFolder } from '../worktree/folders';
import { preparationsEnded } from '../worktree/prepare';
import { clearWorktree } from '../worktree/remove';
import { deleteSlot, findFreeSlots, readSlot, SLOT_SUFFIX, type SlotRecord, worktreesFolder } from '../worktree/slots';

const PINS = 'refs/forgepilot/';

interface Held {
  name: string;
  path: string;
  record: SlotRecord | undefined;
}

/** The project's worktrees that are no free slots. One whose slot is damaged is known by its name alone. */
async function findHeld(scope: ExecScope, ownerIds: string[]): Promise<Held[]> {
  const home = await worktreesFolder(scope);
  const owners = new Set(ownerIds);
  const held: Held[] = [];
  for (const name of new Set((await fs.readdir(home)).sort().map((entry) => path.basename(entry, SLOT_SUFFIX)))) {
    if (/^(free|preparing|removing)\./.test(name)) continue;
    const record = (await readSlot(path.join(home, name + SLOT_SUFFIX)))?.record;
    if (record?.projectFolder === scope.folders.project || owners.has(name))
      held.push({ name, path: path.join(home, name), record });
  }
  return held;
}

export async function findTaskWorktrees(
  scope: ExecScope,
  taskIds: string[],
): Promise<{ name: string; path: string }[]> {
  const tasksFolder = path.dirname(scope.folders.task);
  const found: { name: string; path: string }[] = [];
  for (const { record, ...worktree } of await findHeld(scope, taskIds)) {
    // A trial's or a landing's holds only copies.
    const isEditable = !record || (record.state === 'inUse' && path.dirname(record.taskFolder) === tasksFolder);
    if (isEditable && (await statOf(worktree.path))) found.push(worktree);
  }
  return found;
}

async function unpinTrees({ git }: Repository, ownerIds: string[]): Promise<void> {
  const owners = new Set(ownerIds);
  const pins = (await git.text(['for-each-ref', '--format=%(refname)', PINS])).split('\n');
  // Another project, or another tenant, can be in the same repository. A trial's pins begin with its task's id.
  const own = pins.filter((ref) => owners.has(ref.slice(PINS.length, PINS.length + (ownerIds[0]?.length ?? 0))));
  if (own.length > 0) await git.run(['update-ref', '--stdin'], { input: own.map((ref) => `delete ${ref}\n`).join('') });
}

export async function eraseProject(scope: ExecScope, ownerIds: string[], paths: string[]): Promise<void> {
  await preparationsEnded(scope);
  // A project is often removed because its folder or its repository is gone, and its data must go all the same.
  const repository = await openRepository(scope).catch(() => null);
  for (const { name, record } of await findHeld(scope, ownerIds)) {
    const task = record?.taskFolder ?? path.join(path.dirname(scope.folders.task), name);
    const own = { ...scope, taskId: name, folders: { ...scope.folders, task } };
    await clearWorktree(own, repository, false);
    if (repository) await dropUnusedBranch(own, repository);
  }
  for (const { folder } of await findFreeSlots(scope)) await deleteSlot(folder);
  for (const stored of [...paths, scope.folders.project, scope.folders.task]) await removeFolder(stored);
  if (repository && !repository.isPrivate) await unpinTrees(repository, ownerIds);
}
