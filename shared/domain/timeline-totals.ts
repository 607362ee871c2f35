// Where a task's time and tokens went.
import type { RequestPurpose } from '../api/usage';
import { isEnded, isRunning } from './task-status';
import { isOpen, type TimelineRow } from './timeline-rows';

/** Where two overlap, the time counts for the earlier here: a call's command is not the call's own time. */
const workKinds = ['command', 'model', 'tool'] as const;
export const timeShares = ['model', 'tool', 'command', 'other'] as const;
export type TimeShare = (typeof timeShares)[number];

export interface TokenShare {
  purpose: RequestPurpose;
  requests: number;
  inputTokens: number;
  outputTokens: number;
  costUsd: number;
}

export interface TimelineTotals {
  /** The sum of `time`. */
  workingMs: number;
  /** For a person: a decision, a pause or an interruption. */
  waitingMs: number;
  time: Record<TimeShare, number>;
  tokens: TokenShare[];
}

interface Stretch {
  startMs: number;
  endMs: number;
  workedBeforeMs: number;
}

export function endOf(row: TimelineRow, nowMs: number): number {
  return row.durationMs === null && isOpen(row) ? Math.max(nowMs, row.startMs) : row.startMs + (row.durationMs ?? 0);
}

/** A clock that runs only while the task works, so that a night's wait for approval does not dwarf all else. */
export class WorkClock {
  readonly workingMs: number = 0;
  readonly waitingMs: number = 0;
  private readonly stretches: Stretch[] = [];

  constructor(
    rows: readonly TimelineRow[],
    readonly nowMs: number,
  ) {
    for (const row of rows) {
      if (row.kind !== 'status' || row.event?.type !== 'status-changed' || isEnded(row.event.to)) continue;
      const [startMs, endMs] = [row.startMs, endOf(row, nowMs)];
      if (isRunning(row.event.to)) {
        this.stretches.push({ startMs, endMs, workedBeforeMs: this.workingMs });
        this.workingMs += endMs - startMs;
      } else this.waitingMs += endMs - startMs;
    }
  }

  /** How long the task had worked by then. */
  at(timeMs: number): number {
    let [low, high] = [0, this.stretches.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.stretches[middle]?.startMs ?? 0) <= timeMs) low = middle + 1;
      else high = middle;
    }
    const stretch = this.stretches[low - 1];
    return stretch ? stretch.workedBeforeMs + Math.min(timeMs, stretch.endMs) - stretch.startMs : 0;
  }
}

function addTokens(shares: Map<RequestPurpose, TokenShare>, { request }: TimelineRow): void {
  if (!request) return;
  const { purpose } = request;
  const share = shares.get(purpose) ?? { purpose, requests: 0, inputTokens: 0, outputTokens: 0, costUsd: 0 };
  share.requests++;
  share.inputTokens += request.inputTokens;
  share.outputTokens += request.outputTokens;
  share.costUsd += request.costUsd ?? 0;
  shares.set(purpose, share);
}

/** `rows` are in the order of their starts. No moment counts twice, and a background job does not count. */
export function totalsOf(rows: readonly TimelineRow[], clock: WorkClock): TimelineTotals {
  // The first covers the commands, the second those and the requests, and the third the tool calls too.
  const unions = workKinds.map(() => ({ lengthMs: 0, reachMs: 0 }));
  const tokens = new Map<RequestPurpose, TokenShare>();
  for (const row of rows) {
    addTokens(tokens, row);
    const rank = (workKinds as readonly string[]).indexOf(row.kind);
    if (rank < 0 || (row.event?.type === 'command-started' && row.event.job)) continue;
    const from = clock.at(row.startMs);
    const to = clock.at(endOf(row, clock.nowMs));
    for (const union of unions.slice(rank)) {
      union.lengthMs += Math.max(0, to - Math.max(from, union.reachMs));
      union.reachMs = Math.max(union.reachMs, to);
    }
  }
  const [command = 0, withModel = 0, withTool = 0] = unions.map(({ lengthMs }) => lengthMs);
  const { workingMs, waitingMs } = clock;
  const time = { model: withModel - command, tool: withTool - withModel, command, other: workingMs - withTool };
  return { workingMs, waitingMs, time, tokens: [...tokens.values()] };
}
