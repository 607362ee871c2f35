import type { TaskRow } from '../store/rows';
import type { Tables } from '../store/store';

/** Whether the task may hold work that is neither applied, committed nor discarded. */
export async function isUnrecovered({ patches }: Tables, row: TaskRow): Promise<boolean> {
  if (row.writing !== null) return true;
  const hasWorktree = row.worktree !== null && !row.worktree.inPlace;
  if (hasWorktree) return true;
  if (row.status === 'completed' || row.status === 'rolledBack' || !row.planApproved) return false;
  return Boolean((await patches.first({ taskId: row.id, version: row.patchVersion }))?.changes.length);
}

/** Of one project, or of all. */
export async function findUnrecovered(tables: Tables, projectId?: string): Promise<TaskRow[]> {
  const found: TaskRow[] = [];
  for (const row of await tables.tasks.find(projectId === undefined ? {} : { projectId }, { order: { number: 'ASC' } }))
    if (await isUnrecovered(tables, row)) found.push(row);
  return found;
}
