import { existsSync } from 'node:fs';
import path from 'node:path';
import { isSettled } from '@shared/domain/task-status';
import type { TaskRow } from '../store/rows';
import type { Tables } from '../store/store';
import { worktreesFolder } from '../tasks/context';

/** Whether the task may hold work that is neither applied, committed nor discarded. */
export async function isUnrecovered({ patches }: Tables, dataFolder: string, row: TaskRow): Promise<boolean> {
  if (row.writing !== null) return true;
  if (row.worktree !== null && !row.worktree.inPlace) return true;
  // A database that was restored from a backup does not know of the worktrees that were made since.
  if (existsSync(path.join(worktreesFolder(dataFolder), row.id))) return true;
  if (isSettled(row.status) || !row.planApproved) return false;
  return Boolean((await patches.first({ taskId: row.id, version: row.patchVersion }))?.changes.length);
}

export async function findUnrecovered(tables: Tables, dataFolder: string): Promise<TaskRow[]> {
  const found: TaskRow[] = [];
  for (const row of await tables.tasks.find({}, { order: { number: 'ASC' } }))
    if (await isUnrecovered(tables, dataFolder, row)) found.push(row);
  return found;
}
