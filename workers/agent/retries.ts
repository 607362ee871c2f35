import { setTimeout as sleep } from 'node:timers/promises';
import { diagnose, type Diagnosis } from './providers/diagnosis';
import type { Connection } from './providers/provider';

/** With the doubling wait, about half a minute in all: enough for a restart or a burst of traffic. */
export const MAX_RETRIES = 5;
const FIRST_WAIT_MS = 1000;
/** Rate limits are mostly by the minute. A server that asks for longer is tried again sooner. */
const MAX_WAIT_MS = 60_000;
/** A model that slips three times in a row on the same request will go on slipping. */
export const MAX_SLIP_RETRIES = 2;

export function waitMs(retries: number, hintMs: number | undefined): number {
  // The jitter keeps several tasks from coming back at the same moment.
  return Math.min(hintMs ?? Math.round(FIRST_WAIT_MS * 2 ** retries * (0.75 + Math.random() / 2)), MAX_WAIT_MS);
}

type Counts = Record<Exclude<Diagnosis['kind'], 'final'>, number>;

interface Retrying {
  allowed?: Partial<Counts>;
  signal?: AbortSignal;
  /** Comes before each wait. */
  onRetry?(diagnosis: Diagnosis, waitMs: number): void;
}

/** Throws the last failure as a `ForgeError`. An overflow is retried only by a caller that can shrink its request. */
export async function withRetries<Value>(
  connection: Connection,
  { allowed, signal, onRetry }: Retrying,
  attempt: (retries: Readonly<Counts>) => Promise<Value>,
): Promise<Value> {
  const limits = { transient: connection.retries ?? MAX_RETRIES, slip: MAX_SLIP_RETRIES, overflow: 0, ...allowed };
  const retries = { transient: 0, slip: 0, overflow: 0 };
  for (;;) {
    try {
      return await attempt(retries);
    } catch (thrown) {
      const diagnosis = diagnose(thrown, connection);
      const { kind } = diagnosis;
      if (kind === 'final' || retries[kind] >= limits[kind]) {
        // The broker pauses the task for these, where a hint from the user can still help.
        if (diagnosis.remedy === 'callProperly') diagnosis.error.context.unreadableCalls = retries.slip + 1;
        throw diagnosis.error;
      }
      const wait = kind === 'transient' ? waitMs(retries[kind], diagnosis.retryAfterMs) : 0;
      retries[kind] += 1;
      onRetry?.(diagnosis, wait);
      await sleep(wait, undefined, { signal }).catch(() => signal?.throwIfAborted());
    }
  }
}
