// A task's events as rows. What begins and later ends, such as a call, is one row.
import type { ModelRequest } from '../api/usage';
import type { TaskEvent } from './events';
import { isEnded, isRunning, type TaskStatus } from './task-status';

export const rowKinds = ['status', 'model', 'tool', 'command', 'message', 'decision', 'change', 'notice'] as const;
export type RowKind = (typeof rowKinds)[number];

export const rowStatuses = ['running', 'waiting', 'done', 'failed', 'rejected', 'stopped'] as const;
export type RowStatus = (typeof rowStatuses)[number];

export interface TimelineRow {
  /** Unique in its task. */
  key: string;
  kind: RowKind;
  status: RowStatus;
  startMs: number;
  /** Null for what takes no time, and for what has not ended. */
  durationMs: number | null;
  /** What began it and what ended it. A request to a model has neither. */
  event?: TaskEvent;
  end?: TaskEvent;
  request?: ModelRequest;
  /** Those that a tool call ran. */
  commands?: string[];
}

const kindOfEvent: Partial<Record<TaskEvent['type'], RowKind>> = {
  'status-changed': 'status',
  completed: 'status',
  failed: 'status',
  interrupted: 'status',
  'session-started': 'message',
  'user-message': 'message',
  'assistant-message': 'message',
  'board-message': 'message',
  'tool-start': 'tool',
  'tool-result': 'tool',
  'command-started': 'command',
  'command-finished': 'command',
  'hook-ran': 'command',
  'questions-required': 'decision',
  'questions-answered': 'decision',
  'plan-required': 'decision',
  'plan-approved': 'decision',
  'plan-rejected': 'decision',
  'approval-required': 'decision',
  'approval-answered': 'decision',
  'patch-required': 'decision',
  'choice-changed': 'decision',
  'worktree-ready': 'change',
  'changes-updated': 'change',
  'review-completed': 'change',
  'checkpoint-saved': 'change',
  'file-restored': 'change',
  'updated-from-checkout': 'change',
  rewound: 'change',
  committed: 'change',
  applied: 'change',
  'rolled-back': 'change',
};

/** A task has one plan before the user at a time, so a newer version ends the wait for the older. */
function spanBegunBy(event: TaskEvent): string | undefined {
  if (event.type === 'status-changed') return 'status';
  if (event.type === 'plan-required') return 'plan';
  if (event.type === 'tool-start') return `call ${event.callId}`;
  if (event.type === 'command-started') return `run ${event.runId}`;
  if (event.type === 'questions-required') return `questions ${event.callId}`;
  if (event.type === 'approval-required') return `approval ${event.request.callId}`;
}

function spanEndedBy(event: TaskEvent): string | undefined {
  if (event.type === 'plan-approved' || event.type === 'plan-rejected') return 'plan';
  if (event.type === 'tool-result') return `call ${event.callId}`;
  if (event.type === 'command-finished') return `run ${event.runId}`;
  if (event.type === 'questions-answered') return `questions ${event.callId}`;
  if (event.type === 'approval-answered') return `approval ${event.callId}`;
}

function statusOfTask(status: TaskStatus): RowStatus {
  if (isRunning(status)) return 'running';
  if (status === 'failed') return 'failed';
  if (status === 'completed' || status === 'rolledBack') return 'done';
  return status === 'paused' || status === 'interrupted' || status === 'cancelled' ? 'stopped' : 'waiting';
}

function statusAfter(event: TaskEvent): RowStatus {
  if (event.type === 'status-changed') return statusOfTask(event.to);
  if (spanBegunBy(event)) return kindOfEvent[event.type] === 'decision' ? 'waiting' : 'running';
  if (event.type === 'plan-rejected' || (event.type === 'approval-answered' && !event.approved)) return 'rejected';
  if (event.type === 'hook-ran' && event.outcome === 'blocked') return 'rejected';
  if (event.type === 'hook-ran' && event.outcome === 'failed') return 'failed';
  const error = 'error' in event ? event.error : null;
  if (event.type === 'interrupted' || error?.code === 'CANCELLED') return 'stopped';
  return error || (event.type === 'command-finished' && !event.passed) ? 'failed' : 'done';
}

export const isOpen = ({ status }: TimelineRow): boolean => status === 'running' || status === 'waiting';

/** Takes one task's events in order. A row that changes is replaced, so one that is the same object is unchanged. */
export class TimelineRows {
  readonly rows: TimelineRow[] = [];
  private readonly openSpans = new Map<string, number>();

  add(event: TaskEvent): void {
    const timeMs = Date.parse(event.time);
    const ended = spanEndedBy(event);
    if (ended !== undefined && this.close(ended, timeMs, statusAfter(event), event)) return;
    if (event.type === 'command-started') this.noteCommand(`call ${event.callId}`, event.command);
    if (event.type === 'status-changed' && !isRunning(event.to)) this.stopUnfinished(event.to, timeMs);

    const begun = spanBegunBy(event);
    if (begun !== undefined) {
      this.close(begun, timeMs, begun === 'status' ? 'done' : 'stopped');
      this.openSpans.set(begun, this.rows.length);
    }
    const kind = kindOfEvent[event.type] ?? 'notice';
    const key = String(event.sequence);
    // A hook is recorded when it has ended.
    const durationMs = event.type === 'hook-ran' ? event.durationMs : null;
    this.rows.push({ key, kind, status: statusAfter(event), startMs: timeMs - (durationMs ?? 0), durationMs, event });
  }

  private close(span: string, timeMs: number, status: RowStatus, end?: TaskEvent): boolean {
    const index = this.openSpans.get(span) ?? -1;
    const row = this.rows[index];
    if (!row) return false;
    this.openSpans.delete(span);
    const isRest = row.event?.type === 'status-changed' && isEnded(row.event.to);
    // As shown elsewhere, a command's time is without the wait for its worktree and the reading of its output.
    const ownMs = end?.type === 'command-finished' ? end.durationMs : 0;
    const durationMs = isRest ? null : ownMs || Math.max(0, timeMs - row.startMs);
    this.rows[index] = { ...row, status: end || isOpen(row) ? status : row.status, durationMs, end };
    return true;
  }

  private noteCommand(span: string, command: string): void {
    const index = this.openSpans.get(span) ?? -1;
    const row = this.rows[index];
    if (row) this.rows[index] = { ...row, commands: [...(row.commands ?? []), command] };
  }

  /** A call that is cut short gets its result when the task goes on, if ever. Until then it is not running. */
  private stopUnfinished(status: TaskStatus, timeMs: number): void {
    if (statusOfTask(status) === 'waiting') return;
    for (const [span, index] of this.openSpans) {
      const row = this.rows[index];
      if (span === 'status' || !row || !isOpen(row)) continue;
      this.rows[index] = { ...row, status: 'stopped', durationMs: Math.max(0, timeMs - row.startMs) };
    }
  }
}

export function requestRow(request: ModelRequest): TimelineRow {
  const { number, errorCode, startedAt, durationMs } = request;
  const status = errorCode === null ? 'done' : errorCode === 'CANCELLED' ? 'stopped' : 'failed';
  return { key: `request-${number}`, kind: 'model', status, startMs: Date.parse(startedAt), durationMs, request };
}

/** The rows of events keep their order, whatever the clock did. `requests` are in the order of their starts. */
export function mergeRows(ofEvents: readonly TimelineRow[], requests: readonly TimelineRow[]): TimelineRow[] {
  const merged: TimelineRow[] = [];
  let taken = 0;
  for (const row of ofEvents) {
    for (let next; (next = requests[taken]) && next.startMs < row.startMs; taken++) merged.push(next);
    merged.push(row);
  }
  return merged.concat(requests.slice(taken));
}
