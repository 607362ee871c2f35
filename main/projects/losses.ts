import { hash } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import type { Caller } from '@shared/domain/caller';
import type { RemovalPreview, UnappliedWork } from '@shared/domain/project-removal';
import { diffSize } from '@shared/domain/task-board';
import { isSettled } from '@shared/domain/task-status';
import type { ApiServices } from '../api/context';
import { ifMissing } from '../paths';
import type { TaskRow } from '../store/rows';
import { recordHandEdits } from '../tasks/changes';
import { execScope, type TaskContext, worktreesFolder } from '../tasks/context';

/** Enough to recognise a change by. Its task has the whole diff. */
const MAX_PATHS_NAMED = 20;

interface Loss {
  work: UnappliedWork;
  tree: string | null;
}

/** Whether a worktree has edits that the task's change does not show. */
async function holdsUnlisted(context: TaskContext, row: TaskRow): Promise<boolean> {
  if (!isSettled(row.status) && row.worktree) {
    // It fails where the project's folder, and with it the repository, is gone.
    return recordHandEdits(context).then(
      () => false,
      () => true,
    );
  }
  const record = await context.ledger.read(context.ref);
  return context.exec.call('holdsWork', { scope: execScope(context, record), settledTree: record.patch?.tree ?? null });
}

async function lossOf(context: TaskContext, row: TaskRow, worktree: string | null): Promise<Loss | null> {
  const holdsMore = worktree !== null && (await holdsUnlisted(context, row));
  const { patch } = await context.ledger.read(context.ref);
  const changes = isSettled(row.status) ? [] : (patch?.changes ?? []);
  if (changes.length === 0 && !holdsMore) return null;
  const paths = changes.slice(0, MAX_PATHS_NAMED).map((change) => change.path);
  const work = { task: { id: row.id, title: row.title }, worktree, paths, ...diffSize({ changes }), holdsMore };
  return { work, tree: patch?.tree ?? null };
}

/** The caller holds the turns of the tasks that are not settled, and none of `rows` is running. */
export async function findLosses(
  { dataFolder, actions }: ApiServices,
  caller: Caller,
  rows: TaskRow[],
): Promise<Pick<RemovalPreview, 'unapplied' | 'digest'>> {
  const home = worktreesFolder(dataFolder);
  const names = await readdir(home).catch(ifMissing([]));
  const present = new Set(names);
  const losses: Loss[] = [];
  for (const row of rows) {
    const worktree = present.has(row.id) ? path.join(home, row.id) : null;
    // What a task did in place is in the user's files.
    if (row.options.inPlace || (isSettled(row.status) && !worktree)) continue;
    const context = actions.contextFor({ caller, ref: { tenant: caller.identity.tenant, id: row.id } });
    const loss = await lossOf(context, row, worktree);
    if (loss) losses.push(loss);
  }
  const digest = losses.length > 0 ? hash('sha256', JSON.stringify(losses)) : null;
  return { unapplied: losses.map(({ work }) => work), digest };
}
