import { isRunning, type TaskStatus, workingStatuses } from '@shared/domain/task-status';
import { ForgeError, toErrorData } from '@shared/errors';
import { commandEnvironment } from '@shared/node/command-environment';
import { In, IsNull, Not } from 'typeorm';
import type { Mandate } from '../queue/mandate';
import type { TaskRow } from '../store/rows';
import type { Table } from '../store/table';
import { recordWorkSoFar } from './changes';
import { finishLostRuns } from './commands';
import { execScope, type TaskContext, type TaskServices } from './context';
import { keepsJobs } from './jobs';
import type { TaskRef } from './ledger';
import type { TaskChange } from './task-change';
import { settleWrite } from './user-files';

const brokerStopped = new ForgeError('PROCESS_EXITED', 'ForgePilot stopped while this task was running.', {
  detail: 'Its work so far is kept. Resume it to go on.',
  recoverable: true,
});

const mayHaveRun = new ForgeError('DATABASE_ERROR', 'This task was queued in a backup, and may have run since.', {
  detail: 'Resume it to run it.',
  recoverable: true,
});

const jobLost = toErrorData(new ForgeError('CANCELLED', 'The job ended when ForgePilot stopped.'));

/** No caller is there, so git runs in the broker's own environment. */
export function unattended(services: TaskServices, ref: TaskRef): TaskContext {
  return { ...services, ref, exec: services.supervisor.exec(null), commandEnv: commandEnvironment(process.env) };
}

async function findTasks({ store }: TaskServices, where: Parameters<Table<TaskRow>['find']>[0]): Promise<TaskRef[]> {
  const refs: TaskRef[] = [];
  for (const tenant of await store.tenantsWithTasks()) {
    for (const { id } of await store.transact(tenant, ({ tasks }) => tasks.find(where))) refs.push({ tenant, id });
  }
  return refs;
}

export function findWriting(services: TaskServices): Promise<TaskRef[]> {
  return findTasks(services, { writing: Not(IsNull()) });
}

/** One task whose folder is gone must not keep the others from being recovered. */
function logFailure({ log }: TaskServices, ref: TaskRef): (cause: unknown) => void {
  return (cause) => log.failure({ module: 'tasks', operation: 'recover', task: ref.id }, cause);
}

export async function settleUnattended(services: TaskServices, ref: TaskRef): Promise<void> {
  await settleWrite(unattended(services, ref)).catch(logFailure(services, ref));
}

export async function interruptTask(services: TaskServices, ref: TaskRef, cause = brokerStopped): Promise<void> {
  const error = toErrorData(cause);
  await recordWorkSoFar(unattended(services, ref));
  await services.ledger.change(ref, async (task) => {
    if (!isRunning(task.row.status)) return;
    await finishLostRuns(task, error);
    task.moveTo('interrupted');
    task.row.error = error;
    task.emit({ type: 'interrupted', error });
  });
}

/** For the end of a broker: a task that only waits for a place keeps it, for the next one. */
export async function interruptUnlessQueued(services: TaskServices, ref: TaskRef): Promise<void> {
  const { status, options } = await services.ledger.row(ref);
  if (status !== 'queued' || !options.mandate) await interruptTask(services, ref);
}

/** By id, each tenant's oldest first. */
export async function findQueued({ store }: TaskServices): Promise<Map<string, { ref: TaskRef; mandate: Mandate }>> {
  const queued = new Map<string, { ref: TaskRef; mandate: Mandate }>();
  for (const tenant of await store.tenantsWithTasks()) {
    const rows = await store.transact(tenant, ({ tasks }) =>
      tasks.find({ status: 'queued' }, { order: { number: 'ASC' } }),
    );
    for (const { id, options } of rows)
      if (options.mandate) queued.set(id, { ref: { tenant, id }, mandate: options.mandate });
  }
  return queued;
}

/** Puts right what a broker that died left behind. What was running waits to be resumed. */
export async function recoverTasks(services: TaskServices): Promise<void> {
  for (const ref of await findWriting(services)) await settleUnattended(services, ref);
  const running = await findTasks(services, { status: In(['queued', ...workingStatuses]) });
  for (const ref of running) await interruptUnlessQueued(services, ref);
  for (const ref of await findTasks(services, { status: In(keepsJobs) })) {
    await services.ledger.change(ref, (task) => finishLostRuns(task, jobLost)).catch(logFailure(services, ref));
  }
}

/** The one change of status that the state machine does not judge: the steps between were lost with the database. */
function skipTo(task: TaskChange, to: TaskStatus): void {
  if (task.row.status !== to) task.emit({ type: 'status-changed', from: task.row.status, to });
  Object.assign(task.row, { status: to, waitingFor: null, error: null });
}

async function catchUpWithJournal(context: TaskContext): Promise<void> {
  const { ledger, exec, ref } = context;
  const record = await ledger.read(ref);
  const { state, paths } = await exec.call('recover', { scope: execScope(context, record) });
  if (state === 'untouched') return;
  // In place the journal says so from the first write on, whether or not the user has kept the change.
  if (state === 'applied' && record.row.worktree?.inPlace) return;
  if (record.row.status === (state === 'applied' ? 'completed' : 'rolledBack')) return;
  await ledger.change(ref, (task) => {
    task.row.planApproved = true;
    task.row.writing = state === 'applied' ? 'apply' : 'rollback';
    skipTo(task, state === 'applied' ? 'awaitingPatchApproval' : 'completed');
    if (state === 'rolledBack') task.row.applied = paths;
  });
}

/**
 * A restored database knows nothing of what was applied or rolled back since its backup, but the journals do. Each such
 * task is put where it stood just before that write was recorded, from where `recoverTasks` settles it.
 */
export async function catchUpWithJournals(services: TaskServices): Promise<void> {
  for (const ref of await findTasks(services, {})) {
    await catchUpWithJournal(unattended(services, ref)).catch(logFailure(services, ref));
  }
  for (const ref of await findTasks(services, { status: 'queued' })) await interruptTask(services, ref, mayHaveRun);
}
