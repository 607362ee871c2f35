import type { Task } from '@shared/domain/task';

export const panes = ['changes', 'plan', 'brief', 'context', 'related', 'risks'] as const;
export type Pane = (typeof panes)[number];

/** What stands beside the conversation: what the address asks for, else the change once there can be one. */
export function paneOf(task: Task, asked: unknown): Pane {
  const chosen = panes.find((pane) => pane === asked);
  if (chosen) return chosen;
  if (task.mode === 'analyze') return 'related';
  const isAtWork = task.changes.length > 0 || task.steps.length > 0 || task.checks.length > 0;
  return isAtWork || task.group || task.mode === 'review' ? 'changes' : 'related';
}
