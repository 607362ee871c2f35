import type { Selection } from '@shared/domain/changes';
import { ForgeError } from '@shared/errors';
import type { Project } from '@shared/domain/project';
import { execScope, type TaskContext } from './context';
import type { TaskRecord } from './record';

// Apply and rollback: the only times that a task writes in the user's folder. They run in the shared exec worker, which
// pausing or cancelling a task never ends.

export function requireWritable({ trust, path }: Project): void {
  if (trust !== 'read-only') return;
  throw new ForgeError('PROJECT_NOT_TRUSTED', `${path} is read-only for ForgePilot.`, {
    detail: 'Trust the project in the window, or run "forgepilot trust commands" ("write" allows edits but no checks).',
    recoverable: true,
    context: { path },
  });
}

/** A worktree that cannot be removed only wastes space, so the task keeps its path and ends all the same. */
async function removeWorktree(context: TaskContext, record: TaskRecord): Promise<boolean> {
  try {
    await context.supervisor.exec(null).call('removeWorktree', { scope: execScope(context, record) });
    return true;
  } catch (error) {
    context.log.failure({ module: 'tasks', operation: 'removeWorktree', task: record.row.id }, error);
    return false;
  }
}

async function finishApply(context: TaskContext, record: TaskRecord, paths: string[]): Promise<void> {
  const removed = await removeWorktree(context, record);
  await context.ledger.change(context.ref, (task) => {
    Object.assign(task.row, { writing: null, applied: paths }, removed && { worktree: null });
    task.emit({ type: 'applied', paths });
    task.complete();
  });
}

async function finishRollback(context: TaskContext, record: TaskRecord, paths: string[]): Promise<void> {
  const removed = record.row.planApproved && (await removeWorktree(context, record));
  await context.ledger.change(context.ref, (task) => {
    Object.assign(task.row, { writing: null }, removed && { worktree: null });
    task.emit({ type: 'rolled-back', paths });
    task.moveTo('rolledBack');
  });
}

const finishers = { apply: finishApply, rollback: finishRollback };

/** Brings a task whose write broke off in line with its journal. Returns whether the write had gone through. */
export async function settleWrite(context: TaskContext): Promise<boolean> {
  const { ledger, supervisor, ref } = context;
  const record = await ledger.read(ref);
  const { writing } = record.row;
  if (writing === null) return false;
  const { state, paths } = await supervisor.exec(null).call('recover', { scope: execScope(context, record) });
  const wentThrough = state === (writing === 'apply' ? 'applied' : 'rolledBack');
  if (wentThrough) await finishers[writing](context, record, paths);
  else await ledger.change(ref, (task) => void (task.row.writing = null));
  return wentThrough;
}

async function write(
  context: TaskContext,
  record: TaskRecord,
  kind: 'apply' | 'rollback',
  work: () => Promise<string[]>,
): Promise<void> {
  await context.ledger.change(context.ref, (task) => void (task.row.writing = kind));
  const paths = await context.userFileWrites(() =>
    work().catch(async (error: unknown) => {
      if (await settleWrite(context)) return null;
      throw error;
    }),
  );
  if (paths) await finishers[kind](context, record, paths);
}

export async function applyTask(context: TaskContext, record: TaskRecord, selection: Selection = {}): Promise<void> {
  requireWritable(record.project);
  const { patch } = record;
  if (!patch) throw new ForgeError('INVALID_TASK_STATE', 'The task has no change to apply.');
  const params = { scope: execScope(context, record), baseTree: patch.baseTree, tree: patch.tree, ...selection };
  await write(context, record, 'apply', () => context.supervisor.exec(null).call('apply', params));
}

/** Undoes an applied task, or discards an unapplied one. Either way its trees stay pinned, so its diff is not lost. */
export async function rollBackTask(context: TaskContext, record: TaskRecord): Promise<void> {
  if (!record.row.applied?.length) return finishRollback(context, record, []);
  const scope = execScope(context, record);
  await write(context, record, 'rollback', () => context.supervisor.exec(null).call('rollback', { scope }));
}
