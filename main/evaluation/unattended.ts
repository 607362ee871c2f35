import { EventEmitter, once } from 'node:events';
import { canMove, isRunning } from '@shared/domain/task-status';
import { ForgeError, hasCode } from '@shared/errors';
import { describeAnswer, entryOf } from '../audit/decisions';
import { reject } from '../tasks/approvals';
import { answer } from '../tasks/decisions';
import type { TaskRef, TaskWatcher } from '../tasks/ledger';
import type { TaskRecord } from '../tasks/record';
import type { EvaluationRun } from './context';

/** A model that has been turned down this often is not going to find another way. */
const MAX_INTERRUPTIONS = 20;
const NOBODY_IS_HERE = 'Nobody can answer. Decide by the request and the code, and go on.';

export interface Ending {
  refusals: number;
  /** Why the task did not reach its own end. Its change is judged all the same. */
  note: string | null;
}

/** The task once it no longer runs, or null if the signal comes first. */
async function whenStopped({ ledger }: EvaluationRun, ref: TaskRef, signal: AbortSignal): Promise<TaskRecord | null> {
  const news = new EventEmitter();
  const watcher: TaskWatcher = {
    watches: ({ id }) => id === ref.id,
    committed: (events) => events.some(({ type }) => type === 'status-changed') && news.emit('moved'),
  };
  ledger.watchers.add(watcher);
  const over = new AbortController();
  try {
    while (!signal.aborted) {
      const moved = once(news, 'moved', { signal: AbortSignal.any([signal, over.signal]) }).catch(() => {});
      const record = await ledger.read(ref);
      if (!isRunning(record.row.status)) return record;
      await moved;
    }
    return null;
  } finally {
    over.abort();
    ledger.watchers.delete(watcher);
  }
}

/** A fault that is not the model's work would count against every task that follows, so it is thrown and ends the run. */
function explainStop({ row: { status, waitingFor, error } }: TaskRecord): string | null {
  if (status === 'awaitingPatchApproval' || status === 'completed') return null;
  if (waitingFor?.kind === 'limit') {
    const { limit, value } = waitingFor;
    if (limit !== 'roleCost' && limit !== 'dailyBudget') return `It stopped at the limit "${limit}" (${value}).`;
    throw new ForgeError('QUOTA_EXCEEDED', `The policy's limit "${limit}" of $${value} is reached.`, {
      detail: 'Resume the evaluation once the policy allows more.',
      recoverable: true,
    });
  }
  if (error?.code === 'MODEL_RESPONSE_INVALID' || error?.code === 'MODEL_CONTEXT_OVERFLOW') return error.message;
  if (error) throw ForgeError.from(error);
  throw new ForgeError('CANCELLED', `Its task was ${status} from outside the evaluation.`, { recoverable: true });
}

async function turnDown(run: EvaluationRun, ref: TaskRef, record: TaskRecord): Promise<void> {
  const { actions, audit, ledger, caller } = run;
  const { waitingFor } = record.row;
  const request = { caller, ref, seen: record.row.sequence };
  if (waitingFor?.kind === 'answers') {
    const answers = waitingFor.questions.map(({ kind }) => (kind === 'confirm' ? 'no' : NOBODY_IS_HERE));
    await actions.decide('answer', request, (task) => answer(task, answers));
    return;
  }
  const deed = describeAnswer(record, false, { evaluation: run.evaluation.id });
  if (deed) await audit.record(caller.identity, entryOf(ledger.redactor, ref.id, deed));
  await actions.decide('reject', request, (task) => reject(task, ''));
}

/** Ends whatever the task does or waits for, and records its files. */
export async function stopTask(run: Pick<EvaluationRun, 'actions' | 'ledger' | 'caller'>, ref: TaskRef): Promise<void> {
  const { status } = await run.ledger.row(ref);
  if (status === 'awaitingPatchApproval' || !canMove(status, 'cancelled')) return;
  await run.actions.cancel({ caller: run.caller, ref }).catch((error: unknown) => {
    if (!hasCode(error, 'INVALID_TASK_STATE')) throw error;
  });
}

/** Stands in for the user of a task whose plan is approved in advance, and grants nothing beyond that plan. */
export async function driveUnattended(run: EvaluationRun, ref: TaskRef, minutes: number): Promise<Ending> {
  const clock = new AbortController();
  const timer = setTimeout(() => clock.abort(), minutes * 60_000);
  const signal = AbortSignal.any([run.signal, clock.signal]);
  let refusals = 0;
  try {
    run.engine.wake(ref, run.caller);
    for (let interruptions = 0; interruptions < MAX_INTERRUPTIONS; interruptions++) {
      const record = await whenStopped(run, ref, signal);
      run.signal.throwIfAborted();
      if (!record) return { refusals, note: `It was stopped at the time limit of ${minutes} min.` };
      const kind = record.row.waitingFor?.kind;
      if (kind !== 'answers' && kind !== 'tool' && kind !== 'plan') return { refusals, note: explainStop(record) };
      if (kind !== 'answers') refusals++;
      await turnDown(run, ref, record);
    }
    return { refusals, note: `It was stopped after asking ${MAX_INTERRUPTIONS} times for an answer or an approval.` };
  } finally {
    clearTimeout(timer);
    await stopTask(run, ref);
  }
}
