import { rm } from 'node:fs/promises';
import { ForgeError, toErrorData } from '@shared/errors';
import type { ExecScope } from '@shared/workers/exec';
import type { LandingRow } from '../store/rows';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { execScope, type TaskContext } from '../tasks/context';
import { closeWorktree } from '../tasks/worktrees';
import { type LandingContext, landingScope, readTasks } from './context';
import { changeLanding, readLanding } from './record';

const brokeOff = new ForgeError('PROCESS_EXITED', 'ForgePilot stopped while it applied these tasks.', {
  detail: 'What it had written is taken back, so none of them is applied. Apply again.',
  recoverable: true,
});

async function recordApplied(context: LandingContext, row: LandingRow, scope: ExecScope): Promise<void> {
  const records = (await readTasks(context, row)).filter((record) => record.row.writing === 'landing');
  const tasks = records.map((record) => execScope(context, record));
  const paths = await onceMoreIfWorkerDies(() => context.exec.call('journalLandedTasks', { scope, tasks }));
  const closed = new Set<string>();
  for (const task of tasks) if (await closeWorktree(context, task)) closed.add(task.taskId);
  await changeLanding(
    context,
    (landing, changes) => {
      for (const task of changes) {
        if (closed.has(task.row.id)) task.row.worktree = null;
        task.row.writing = null;
        task.recordApplied(paths[task.row.id] ?? [], row.id);
      }
      const applied = [...new Set(Object.values(paths).flat())].sort();
      Object.assign(landing, { status: 'applied', applied, error: null });
    },
    tasks.map(({ taskId }) => taskId),
  );
  // From here on the tasks' own journals hold all that a rollback needs.
  await rm(scope.folders.task, { recursive: true, force: true }).catch(() => {});
}

/**
 * Brings an `applying` landing and all its tasks in line with its journal, which alone says whether they are applied.
 * Returns whether they are. It is how every apply ends, so a crash takes no path of its own.
 */
export async function settleLanding(context: LandingContext, cause: unknown = brokeOff): Promise<boolean> {
  const row = await readLanding(context);
  if (row.status !== 'applying') return row.status === 'applied';
  const scope = await landingScope(context, row);
  const { state } = await onceMoreIfWorkerDies(() => context.exec.call('recover', { scope }));
  if (state === 'applied') return recordApplied(context, row, scope).then(() => true);
  await changeLanding(
    context,
    (landing, tasks) => {
      for (const task of tasks) if (task.row.writing === 'landing') task.row.writing = null;
      Object.assign(landing, { status: 'ready', stale: false, error: toErrorData(cause) });
    },
    row.tasks.map(({ id }) => id),
  );
  return false;
}

/** The same, for the landing that is writing this task. */
export async function settleLandingOf(context: TaskContext): Promise<boolean> {
  const { store, supervisor, ledger, ref } = context;
  const applying = await store.transact(ref.tenant, ({ landings }) => landings.find({ status: 'applying' }));
  const landing = applying.find(({ tasks }) => tasks.some(({ id }) => id === ref.id));
  if (landing) await settleLanding({ ...context, ref: { ...ref, id: landing.id }, exec: supervisor.exec(null) });
  return (await ledger.row(ref)).applied !== null;
}
