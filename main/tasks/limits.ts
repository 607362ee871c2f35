import type { LimitReached } from '@shared/domain/task';
import type { TaskCounters } from '../store/rows';
import { recordWorkSoFar } from './changes';
import type { TaskRun } from './context';

/** Polling a few times is honest work; this many identical calls in a row is a model going round in circles. */
const MAX_REPEATED_CALLS = 8;
/** A model that has ignored two reminders to submit its plan or review will ignore a third. */
export const MAX_INVALID_REPLIES = 3;

/** Resuming, or sending a message, is the user's word to go on. */
export const renewedAllowance = { rounds: 0, invalidReplies: 0, lastCall: '', repeatedCalls: 0 } as const;

/** Checked before a call and not before a request, so that the reply which ends a turn is never the one too many. */
export function roundsLimit({ rounds }: TaskCounters, maxRounds: number): LimitReached | null {
  return rounds > maxRounds ? { limit: 'rounds', value: maxRounds } : null;
}

export function repetitionLimit({ repeatedCalls }: TaskCounters): LimitReached | null {
  return repeatedCalls >= MAX_REPEATED_CALLS ? { limit: 'repeatedCalls', value: MAX_REPEATED_CALLS } : null;
}

export async function pauseAtLimit(run: TaskRun, limit: LimitReached): Promise<void> {
  await recordWorkSoFar(run);
  await run.ledger.change(run.ref, (task) => {
    task.emit({ type: 'limit-reached', ...limit });
    task.moveTo('paused', { kind: 'limit', ...limit });
  });
}
