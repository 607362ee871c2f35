import { hash } from 'node:crypto';
import { clipEnd, clipMiddle } from '@shared/domain/clip';
import { asData, withQuoteAsData } from '@shared/domain/conversation';
import type { ErrorData } from '@shared/errors';
import { editingTools } from '@shared/tools/editing';
import { workflowTools } from '@shared/tools/workflow';
import { noteStepWork } from '../modes/steps';
import { depthOf } from '../research/threads';
import { readSettings } from '../settings';
import type { ToolCallRow } from '../store/rows';
import type { TaskChange } from '../tasks/task-change';
import { isMalformed, MALFORMED_CALL } from './malformed-calls';

/** Events stay small. The whole result is in the conversation. */
const MAX_PREVIEW_LENGTH = 2000;
const MAX_LABEL_LENGTH = 300;
/** For the words that say a result was clipped. */
const NOTE_BYTES = 200;

/** Their results are ForgePilot's or the user's words. Those of any other tool, also a new one, are data. */
const speakingTools = new Set(Object.keys({ ...editingTools, ...workflowTools }));

export interface ToolResult {
  text: string;
  error?: ErrorData | null;
  endsTurn?: boolean;
  /** Of a command, which can fail without an error. */
  passed?: boolean;
}

export interface CallLabel {
  subject: string;
  reason: string;
}

export function failure(error: ErrorData): ToolResult {
  return { text: `${error.code}: ${error.message} ${error.detail}`.trim(), error };
}

function clipResult(text: string, maxKb: number): string {
  if (Buffer.byteLength(text) <= maxKb * 1024) return text;
  const room = maxKb * 1024 - NOTE_BYTES;
  let length = room;
  while (Buffer.byteLength(clipMiddle(text, length)) > room) length = Math.floor(length * 0.9);
  return `${clipMiddle(text, length)}\n[Cut short: one result holds at most ${maxKb} KB (maxResultKb). Ask for less.]`;
}

function markData(tool: string, text: string, error: ErrorData | null): string {
  if (error && text.startsWith(`${error.code}: `)) return withQuoteAsData(text);
  return speakingTools.has(tool) ? text : asData(text);
}

export async function getCall({ tables, row }: TaskChange, id: string): Promise<ToolCallRow> {
  const call = await tables.toolCalls.first({ taskId: row.id, id });
  if (!call) throw new Error('The call is not on record.');
  return call;
}

/** Commits before the handler runs, so nothing is ever done that the log does not know of. */
export async function startCall(
  task: TaskChange,
  { taskId, id, role, name, thread }: ToolCallRow,
  decision: ToolCallRow['decision'],
  label: CallLabel,
): Promise<void> {
  await task.tables.toolCalls.update({ taskId, id }, { state: 'started', decision, startedAt: task.time });
  const shorten = (text: string): string => clipEnd(task.redactor.redact(text), MAX_LABEL_LENGTH);
  const [subject, reason] = [shorten(label.subject), shorten(label.reason)];
  const depth = depthOf(thread);
  task.emit({ type: 'tool-start', callId: id, role, tool: name, subject, reason, ...(depth > 0 && { depth }) });
}

export async function finishCall(task: TaskChange, callId: string, result: ToolResult): Promise<void> {
  const call = await getCall(task, callId);
  const error = result.error ?? null;
  // Before the clip, which could cut a secret in two.
  const redacted = task.redactor.redact(result.text);
  const text = clipResult(redacted, (await readSettings(task.tables)).maxResultKb);
  const fields = { state: 'finished', errorCode: error?.code ?? null, finishedAt: task.time } as const;
  await task.tables.toolCalls.update({ taskId: call.taskId, id: callId }, fields);
  await task.appendMessage(call.thread, {
    kind: 'tool',
    callId,
    name: call.name,
    text: markData(call.name, text, error),
    isError: error !== null,
    ...(redacted !== result.text && { masked: true }),
  });

  const { counters } = task.row;
  const digest = isMalformed(call.name, error) ? MALFORMED_CALL : hash('sha256', `${call.name}\n${call.arguments}`);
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
  if (!error) await noteStepWork(task, call);
}
