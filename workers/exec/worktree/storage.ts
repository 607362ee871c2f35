import fs from 'node:fs/promises';
import path from 'node:path';
import type { ExecScope, StoredWorktree } from '@shared/workers/exec';
import { statOf, unlessMissing } from '../files/entry';
import { openRepository } from '../repository/repository';
import { isBeingPrepared } from './prepare';
import { worktreeRecord } from './record';
import { removeWorktree } from './remove';
import { deleteSlot, readSlot, SLOT_SUFFIX } from './slots';
import { captureWorktree } from './snapshot';
import { walk } from './walk';

/** The unit of `Stats.blocks`, whatever the file system's own. */
const BLOCK_BYTES = 512;

async function measure(folders: string[]): Promise<number> {
  let bytes = 0;
  for (const folder of folders) await walk(folder, (_file, { blocks }) => (bytes += blocks * BLOCK_BYTES));
  return bytes;
}

function kindOf(name: string): StoredWorktree['kind'] {
  if (name.startsWith('free.')) return 'free';
  if (isBeingPrepared(name)) return 'preparing';
  return /^(preparing|removing)\./.test(name) ? 'abandoned' : 'task';
}

export async function listWorktrees(home: string, tenant: string): Promise<StoredWorktree[]> {
  const entries = (await unlessMissing(fs.readdir(home, { withFileTypes: true }))) ?? [];
  const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => path.basename(name, SLOT_SUFFIX));
  const stored: StoredWorktree[] = [];
  for (const name of new Set(names)) {
    const kind = kindOf(name);
    const [files, slotFolder] = [path.join(home, name), path.join(home, name + SLOT_SUFFIX)];
    const [slot, stats] = await Promise.all([readSlot(slotFolder), statOf(files)]);
    const usedAt = slot?.record.usedAt ?? stats?.mtime.toISOString();
    if (!usedAt || (slot && slot.record.tenant !== tenant)) continue;
    const { projectPath, projectFolder, taskFolder } = slot?.record ?? {};
    stored.push({
      name,
      kind,
      path: stats ? files : slotFolder,
      holder: projectPath && projectFolder && taskFolder ? { projectPath, projectFolder, taskFolder } : null,
      mayHoldWork: stats !== null && (slot?.record.state ?? 'inUse') === 'inUse',
      usedAt,
      bytes: await measure([files, slotFolder]),
    });
  }
  return stored;
}

/** Whatever keeps the files from being compared counts as work. */
export async function holdsWork(scope: ExecScope, settledTree: string | null): Promise<boolean> {
  try {
    const record = await worktreeRecord.read(scope);
    if (!record) return true;
    const { worktree } = record;
    const tree = await captureWorktree({ ...scope, worktree }, await openRepository(scope));
    return tree !== worktree.baseTree && tree !== settledTree;
  } catch {
    return true;
  }
}

export function deleteFreeSlot(home: string, name: string): Promise<boolean> {
  return deleteSlot(path.join(home, name + SLOT_SUFFIX));
}

export async function deleteOrphan(scope: ExecScope, usedAt: string): Promise<boolean> {
  const slot = await readSlot(path.join(scope.folders.worktrees, scope.taskId + SLOT_SUFFIX));
  if (slot && slot.record.usedAt !== usedAt) return false;
  await removeWorktree(scope, { keepsSlot: false });
  return true;
}
