import { waitsForUser } from '@shared/domain/approvals';
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import type { Tone } from '../../ui/tone';

export { waitsForUser };

/** A task that only runs the checks completes even where they fail. */
export function hasFailed({ status, checksOnly, verdict }: Task): boolean {
  return status === 'failed' || (status === 'completed' && checksOnly && verdict === 'failed');
}

export function toneOf(task: Task): Tone {
  if (hasFailed(task)) return 'danger';
  if (task.status === 'completed') return 'success';
  if (waitsForUser(task)) return 'warning';
  return isRunning(task.status) ? 'accent' : 'neutral';
}
