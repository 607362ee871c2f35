import type { ToolRequest } from '@shared/domain/task';
import type { TaskChange } from '../tasks/task-change';
import type { Judgement } from './judgement';

/** Stands for the tool where the engine's own checks ask, with no call by the model. */
export const ENGINE_CHECKS = 'checks';

export function requestApproval(
  task: TaskChange,
  call: Pick<ToolRequest, 'callId' | 'tool' | 'args' | 'mcp'>,
  { subject, risk, why, commandKind, scripts, permits }: Extract<Judgement, { verdict: 'ask' }>,
): void {
  const request = { ...call, subject, risk, why, commandKind, scripts, permits };
  task.emit({ type: 'approval-required', request });
  task.moveTo('awaitingToolApproval', { kind: 'tool', ...request });
}
