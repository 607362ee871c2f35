import { waitsForUser } from '@shared/domain/approvals';
import type { Task } from '@shared/domain/task';
import { hasFailed } from '@shared/domain/task-board';
import { isRunning } from '@shared/domain/task-status';
import type { Tone } from '../../ui/tone';

export function toneOf(task: Task): Tone {
  if (hasFailed(task)) return 'danger';
  if (task.status === 'completed') return 'success';
  if (waitsForUser(task)) return 'warning';
  return isRunning(task.status) ? 'accent' : 'neutral';
}
