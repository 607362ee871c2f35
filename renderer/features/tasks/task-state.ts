import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import type { Tone } from '../../ui/tone';

/** Whether the task stands still until the user acts, other than by the user's own pause. */
export function waitsForUser({ waitingFor, status, actions }: Task): boolean {
  return waitingFor !== null || (status !== 'paused' && actions.includes('resume'));
}

export function toneOf(task: Task): Tone {
  if (task.status === 'failed') return 'danger';
  if (task.status === 'completed') return 'success';
  if (waitsForUser(task)) return 'warning';
  return isRunning(task.status) ? 'accent' : 'neutral';
}
