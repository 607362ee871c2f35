import type { LandingConflict } from '@shared/domain/landing';
import { type LandingObstacle, obstacleToLanding } from '@shared/domain/landing-rules';
import { ForgeError } from '@shared/errors';
import { requireGate } from '../checks/quality-gate';
import type { LandingRow } from '../store/rows';
import { choiceKey, exclusionsOf } from '../tasks/choice';
import type { TaskRecord } from '../tasks/record';

/** More than this no longer reads as a sentence. The landing lists them all. */
const MAX_NAMED_CONFLICTS = 3;

function named({ id, title }: { id: string; title: string }): string {
  return `"${title}" (${id.slice(0, 8)})`;
}

function obstacleOf(record: TaskRecord): LandingObstacle | null {
  const { row, patch } = record;
  const changes = patch?.changes ?? [];
  return obstacleToLanding({
    inPlace: row.options.inPlace,
    status: row.status,
    changes,
    excluded: exclusionsOf(record),
  });
}

export function requireLandable(record: TaskRecord): void {
  const obstacle = obstacleOf(record);
  if (!obstacle) return requireGate(record);
  const { row } = record;
  const [cause, detail] = {
    inPlace: ['works in place, so its change is in your files already', 'Apply it by itself.'],
    notReady: [`is ${row.status}, and not ready to apply`, 'Leave it out, or wait until it is ready.'],
    nothingAccepted: ['has no accepted change', 'Leave it out, or accept some of its change.'],
  }[obstacle];
  throw new ForgeError('INVALID_TASK_STATE', `The task ${named(row)} ${cause}.`, {
    detail,
    context: { taskId: row.id, status: row.status },
  });
}

export function editedByHand({ row }: TaskRecord): ForgeError {
  const message = `The worktree of the task ${named(row)} has been edited since its change was shown.`;
  return new ForgeError('PATCH_VALIDATION_FAILED', message, {
    detail: 'Nothing was written. Its diff now includes those edits: look at it, then land again.',
    recoverable: true,
    context: { taskId: row.id },
  });
}

/** A trial speaks for the accepted parts that it merged, and for nothing else. */
export function whyOutdated({ tasks }: LandingRow, records: TaskRecord[]): ForgeError | null {
  const changed = records.find((record, index) => obstacleOf(record) || choiceKey(record) !== tasks[index]?.choice);
  if (!changed) return null;
  return new ForgeError('INVALID_TASK_STATE', `The task ${named(changed.row)} has changed since the trial began.`, {
    detail: 'Nothing was written. Look at the task, then land again.',
    context: { taskId: changed.row.id },
  });
}

export function conflictError({ tasks }: LandingRow, conflicts: LandingConflict[]): ForgeError {
  const nameAll = (ids: string[]): string =>
    tasks
      .filter(({ id }) => ids.includes(id))
      .map(named)
      .join(' and ');
  const sentences = conflicts
    .slice(0, MAX_NAMED_CONFLICTS)
    .map(
      ({ taskId, path, otherTaskIds }) =>
        `${nameAll([taskId])} conflicts with ${nameAll(otherTaskIds) || 'your own changes'} in ${path}`,
    );
  const more = conflicts.length - sentences.length;
  return new ForgeError('PATCH_CONFLICT', `${sentences.join('; ')}${more > 0 ? `; and ${more} more` : ''}.`, {
    detail: 'Nothing was written. Leave out that task or those files. Or apply the others, and then update it.',
    recoverable: true,
    context: { paths: [...new Set(conflicts.map(({ path }) => path))] },
  });
}

export function checksFailed(commands: string[]): ForgeError {
  return new ForgeError('PATCH_VALIDATION_FAILED', `On the tasks together, ${commands.join(' and ')} failed.`, {
    detail: 'Nothing was written. Have one of the tasks corrected, or leave it out, then land again.',
    recoverable: true,
    context: { commands },
  });
}
