import type { LandingConflict } from '@shared/domain/landing';
import { ForgeError } from '@shared/errors';
import type { ExecScope } from '@shared/workers/exec';
import type { LandingRequest } from '@shared/workers/exec-landing';
import { requireUnapplied } from '../apply';
import { readJournal, type StoredTransaction, storeTransaction, writeJournal } from '../apply/journal';
import { pathsOf } from '../apply/step';
import { findNewFolders, transact } from '../apply/transaction';
import { taskRecord } from '../files/task-folder';
import { combine } from './combine';

/** By task. Written before the user's files, so that the tasks' journals can be made whenever those are. */
const sharesRecord = taskRecord<{ shares: Record<string, StoredTransaction> }>('shares.json');

export async function applyLanding({ scope, parts }: LandingRequest): Promise<LandingConflict[]> {
  for (const one of [scope, ...parts.map((part) => part.scope)]) await requireUnapplied(one);
  const root = scope.projectPath;
  const combination = await combine(root, parts);
  if (combination.conflicts.length > 0) return combination.conflicts;

  const shares: Record<string, StoredTransaction> = {};
  for (const { scope: task, steps } of combination.shares) {
    // A new folder counts for each task with a file in it, so it goes with whichever is rolled back last.
    shares[task.taskId] = await storeTransaction(task, { steps, newFolders: await findNewFolders(root, steps) });
  }
  await sharesRecord.write(scope, { shares });
  await transact(scope, combination.steps, 'applied', () => true);
  return [];
}

export async function journalLandedTasks(scope: ExecScope, tasks: ExecScope[]): Promise<Record<string, string[]>> {
  const record = await sharesRecord.read(scope);
  const paths: Record<string, string[]> = {};
  for (const task of tasks) {
    const last = record?.shares[task.taskId];
    if (!last) throw new ForgeError('IO_ERROR', `The landing's record in ${scope.folders.task} is missing.`);
    if ((await readJournal(task)).state !== 'applied')
      await writeJournal(task, { state: 'applied', last, pending: null });
    paths[task.taskId] = pathsOf(last.steps);
  }
  return paths;
}
