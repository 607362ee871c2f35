import { hash } from 'node:crypto';
import { clipEnd, clipMiddle } from '@shared/domain/clip';
import type { ErrorData } from '@shared/errors';
import type { ToolCallRow } from '../store/rows';
import type { TaskChange } from '../tasks/task-change';

/** Workers bound their own results; this is the backstop that keeps one result near one page. */
const MAX_RESULT_LENGTH = 64_000;
/** Events stay small. The whole result is in the conversation. */
const MAX_PREVIEW_LENGTH = 2000;
const MAX_LABEL_LENGTH = 300;

export interface ToolResult {
  text: string;
  error?: ErrorData | null;
  endsTurn?: boolean;
}

export interface CallLabel {
  subject: string;
  reason: string;
}

export function failure(error: ErrorData): ToolResult {
  return { text: `${error.code}: ${error.message} ${error.detail}`.trim(), error };
}

export async function getCall({ tables, row }: TaskChange, id: string): Promise<ToolCallRow> {
  const call = await tables.toolCalls.first({ taskId: row.id, id });
  if (!call) throw new Error('The call is not on record.');
  return call;
}

/** Commits before the handler runs, so nothing is ever done that the log does not know of. */
export async function startCall(
  task: TaskChange,
  { taskId, id, role, name }: ToolCallRow,
  decision: ToolCallRow['decision'],
  label: CallLabel,
): Promise<void> {
  await task.tables.toolCalls.update({ taskId, id }, { state: 'started', decision, startedAt: task.time });
  const [subject, reason] = [clipEnd(label.subject, MAX_LABEL_LENGTH), clipEnd(label.reason, MAX_LABEL_LENGTH)];
  task.emit({ type: 'tool-start', callId: id, role, tool: name, subject, reason });
}

export async function finishCall(task: TaskChange, callId: string, result: ToolResult): Promise<void> {
  const call = await getCall(task, callId);
  const redact = (text: string): string => task.redactor.redact(text);
  const error = result.error
    ? { ...result.error, message: redact(result.error.message), detail: redact(result.error.detail) }
    : null;
  // Before the clip, which could cut a secret in two.
  const text = clipMiddle(redact(result.text), MAX_RESULT_LENGTH);
  const fields = { state: 'finished', errorCode: error?.code ?? null, finishedAt: task.time } as const;
  await task.tables.toolCalls.update({ taskId: call.taskId, id: callId }, fields);
  await task.appendMessage(call.thread, { kind: 'tool', callId, name: call.name, text, isError: error !== null });

  const { counters } = task.row;
  const digest = hash('sha256', `${call.name}\n${call.arguments}`);
  counters.repeatedCalls = digest === counters.lastCall ? counters.repeatedCalls + 1 : 1;
  counters.lastCall = digest;

  const durationMs = Date.parse(task.time) - Date.parse(call.startedAt ?? task.time);
  task.emit({
    type: 'tool-result',
    callId,
    tool: call.name,
    error,
    preview: clipEnd(text, MAX_PREVIEW_LENGTH),
    durationMs,
  });
}
