import { waitsForUser } from '@shared/domain/approvals';
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import type { Tone } from '../../ui/tone';

export { waitsForUser };

export function toneOf(task: Task): Tone {
  if (task.status === 'failed') return 'danger';
  if (task.status === 'completed') return 'success';
  if (waitsForUser(task)) return 'warning';
  return isRunning(task.status) ? 'accent' : 'neutral';
}
