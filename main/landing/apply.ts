import type { LandingConflict } from '@shared/domain/landing';
import { trialStatuses } from '@shared/domain/landing-rules';
import { ForgeError, toErrorData } from '@shared/errors';
import { requireGate } from '../checks/quality-gate';
import type { LandingRow } from '../store/rows';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { recordHandEdits } from '../tasks/changes';
import { requireWritable } from '../tasks/user-files';
import { contextOfTask, type LandingContext, landingScope, partsOf, readTasks } from './context';
import { changeLanding, readLanding } from './record';
import { conflictError, whyOutdated } from './refusals';
import { settleLanding } from './settle';

async function requireUnchanged(context: LandingContext, row: LandingRow): Promise<void> {
  const cause = whyOutdated(row, await readTasks(context, row));
  if (cause) throw cause;
}

async function write(context: LandingContext, row: LandingRow, signal?: AbortSignal): Promise<void> {
  const { exec } = context;
  const records = await readTasks(context, row);
  for (const record of records) {
    requireWritable(record.project);
    requireGate(record);
  }
  const scope = await landingScope(context, row);
  const stale =
    row.userTree !== null &&
    row.userTree !== (await onceMoreIfWorkerDies(() => exec.call('captureUserTree', { scope })));
  signal?.throwIfAborted();
  await changeLanding(
    context,
    (landing, tasks) => {
      Object.assign(landing, { status: 'applying', stale, conflicts: [], error: null });
      for (const task of tasks) task.row.writing = 'landing';
    },
    row.tasks.map(({ id }) => id),
  );

  let conflicts: LandingConflict[] = [];
  let failure: unknown;
  try {
    conflicts = await exec.call('applyLanding', { scope, parts: partsOf(context, records) });
    if (conflicts.length > 0) failure = conflictError(row, conflicts);
  } catch (error) {
    failure = error;
  }
  if (await settleLanding(context, failure)) return;
  if (conflicts.length > 0) await changeLanding(context, (landing) => (landing.conflicts = conflicts));
  throw failure;
}

/**
 * Applies the tasks of a landing whose trial has passed. The caller holds the turn of each. A refusal leaves it
 * `ready`, with the cause. `signal` can stop it until the first write.
 */
export async function applyLanding(context: LandingContext, signal?: AbortSignal): Promise<void> {
  const row = await readLanding(context);
  try {
    await requireUnchanged(context, row);
    // The worktrees go after an apply, so edits that the user made there must not go unnoticed.
    for (const { id } of row.tasks) await recordHandEdits(contextOfTask(context, id));
    await requireUnchanged(context, row);
    const { projectPath } = await landingScope(context, row);
    await context.userFileWrites(projectPath, () => write(context, row, signal));
  } catch (error) {
    if (error === signal?.reason) throw error;
    // That is worked out whenever the landing is shown. Stored, it would outlast the return of the tasks to what they were.
    const isOutdated = whyOutdated(row, await readTasks(context, row)) !== null;
    await changeLanding(context, (landing) => {
      if (trialStatuses.includes(landing.status)) landing.status = 'ready';
      landing.error = isOutdated && landing.status === 'ready' ? null : toErrorData(error);
    });
    throw error;
  }
}

export function notReady({ id, status }: LandingRow): ForgeError {
  return new ForgeError('INVALID_TASK_STATE', `This landing is ${status}, so it cannot be applied.`, {
    detail: 'Only one whose trial has passed can be, and only once.',
    context: { landingId: id, status },
  });
}
