import { type Limit, settingOfLimit } from '@shared/domain/limits';
import type { LimitReached } from '@shared/domain/task';
import { toErrorData } from '@shared/errors';
import { budgetUsedUp, recordOverBudget } from '../policy/budget';
import { spentToday } from '../policy/spending';
import { readSettings } from '../settings';
import { MALFORMED_CALL } from '../tools/malformed-calls';
import { recordWorkSoFar } from './changes';
import type { TaskRun } from './context';
import { loadRecord, type TaskRecord } from './record';
import type { TaskChange } from './task-change';

/** A model that has ignored two reminders to submit its plan or review will ignore a third. */
export const MAX_INVALID_REPLIES = 3;

/** Resuming, or sending a message, is the user's word to go on. */
export const renewedAllowance = { rounds: 0, invalidReplies: 0, lastCall: '', repeatedCalls: 0 } as const;

type SetLimit = { [Name in Limit]: (typeof settingOfLimit)[Name] extends null ? never : Name }[Limit];

/** How much of each limit a task has used. */
const measures: Record<SetLimit, (record: TaskRecord) => number> = {
  rounds: ({ row }) => row.counters.rounds,
  // The next call may be the one too many, and asking the model for it would be wasted.
  repeatedCalls: ({ row }) => row.counters.repeatedCalls + 1,
  toolCalls: ({ row }) => row.usage.toolCalls,
  minutes: ({ row }) => row.usage.runningMs / 60_000,
  tokens: ({ row }) => row.usage.inputTokens + row.usage.outputTokens,
  cost: ({ row }) => row.usage.costUsd,
  filesCreated: ({ patch }) => patch?.changes.filter(({ operation }) => operation === 'create').length ?? 0,
  filesChanged: ({ patch }) => patch?.changes.length ?? 0,
  linesChanged: ({ patch }) =>
    patch?.changes.reduce((sum, change) => sum + change.additions + change.deletions, 0) ?? 0,
};

const sizeLimits: SetLimit[] = ['filesCreated', 'filesChanged', 'linesChanged'];

/** Rounds and calls are checked before a call, so that the reply which ends a turn is never the one too many. */
const limitsAt: Record<'call' | 'request' | 'turnEnd', SetLimit[]> = {
  call: ['rounds', 'toolCalls', 'repeatedCalls', 'minutes'],
  request: ['repeatedCalls', 'minutes', 'tokens', 'cost', ...sizeLimits],
  turnEnd: sizeLimits,
};

/** When each drive of a task last looked at the clock. A drive has a signal of its own, and ends when the task waits. */
const clocks = new WeakMap<AbortSignal, number>();

function countTime({ signal }: TaskRun, { row }: TaskChange): void {
  const now = performance.now();
  row.usage.runningMs += Math.round(now - (clocks.get(signal) ?? now));
  clocks.set(signal, now);
}

async function findLimit(run: TaskRun, moment: keyof typeof limitsAt): Promise<LimitReached | null> {
  const policy = moment === 'request' ? await run.policies.resolve(run.caller) : null;
  return run.ledger.change(run.ref, async (task) => {
    countTime(run, task);
    const { row, tables } = task;
    const roleCap = policy?.roles[run.caller.identity.role].maxCostUsd ?? Infinity;
    const budget = policy?.tenantDailyBudgetUsd ?? Infinity;
    // A model without prices costs nothing that we know of, so it goes on when the money is used up.
    if (row.model.prices && row.usage.costUsd >= roleCap) return { limit: 'roleCost', value: roleCap };
    if (row.model.prices && (await spentToday(tables)) >= budget) return { limit: 'dailyBudget', value: budget };

    const [record, settings] = [await loadRecord(tables, row), await readSettings(tables)];
    const valueOf = (limit: SetLimit): number => settings[settingOfLimit[limit]];
    // What is given for review is not the task's doing.
    const applies = (name: SetLimit): boolean => row.mode !== 'review' || !sizeLimits.includes(name);
    const limit = limitsAt[moment]
      .filter(applies)
      .find((name) => measures[name](record) - (row.counters.waived[name] ?? 0) > valueOf(name));
    if (limit === 'repeatedCalls' && row.counters.lastCall === MALFORMED_CALL)
      return { limit: 'invalidReplies', value: valueOf(limit) };
    return limit ? { limit, value: valueOf(limit) } : null;
  });
}

export async function pauseAtLimit(run: TaskRun, limit: LimitReached): Promise<void> {
  await recordWorkSoFar(run);
  await run.ledger.change(run.ref, (task) => {
    task.emit({ type: 'limit-reached', ...limit });
    task.moveTo('paused', { kind: 'limit', ...limit });
    if (limit.limit === 'dailyBudget') task.row.error = toErrorData(budgetUsedUp(limit.value));
  });
}

/** Returns whether the task had to be paused. */
export async function pauseIfOverLimit(run: TaskRun, moment: keyof typeof limitsAt): Promise<boolean> {
  const limit = await findLimit(run, moment);
  if (limit?.limit === 'dailyBudget') {
    const { id: taskId, model } = await run.ledger.row(run.ref);
    await recordOverBudget(run, run.caller, limit.value, { taskId, model: model.name });
  }
  if (limit) await pauseAtLimit(run, limit);
  return limit !== null;
}

/** Allows as much again of the limit that the task was paused at. The policy's limits stay as they are. */
export async function renewAllowance({ row, tables }: TaskChange): Promise<void> {
  Object.assign(row.counters, renewedAllowance);
  const limit = row.waitingFor?.kind === 'limit' ? row.waitingFor.limit : null;
  if (!limit || settingOfLimit[limit] === null || limit in renewedAllowance) return;
  row.counters.waived[limit] = measures[limit as SetLimit](await loadRecord(tables, row));
}
