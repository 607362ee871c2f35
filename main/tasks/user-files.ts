import path from 'node:path';
import type { Resolution, Selection } from '@shared/domain/changes';
import { excludeAllBut } from '@shared/domain/exclusions';
import type { Project } from '@shared/domain/project';
import { ForgeError } from '@shared/errors';
import { requireGate } from '../checks/quality-gate';
import { requirePredecessors } from '../groups/predecessors';
import { settleLandingOf } from '../landing/settle';
import type { TaskRow } from '../store/rows';
import { choiceKey, rejectsEverything, selectionOf, withoutRejectedHunks } from './choice';
import { execScope, type TaskContext } from './context';
import type { TaskRecord } from './record';
import { closeWorktree } from './worktrees';

// Apply and rollback: the only times that a task writes in the user's folder. They run in the shared exec worker, which
// pausing or cancelling a task never ends.

type Write = Exclude<TaskRow['writing'], 'landing' | null>;

function notTrusted(message: string, { path }: Project): ForgeError {
  return new ForgeError('PROJECT_NOT_TRUSTED', message, {
    detail: 'Trust the project in the window, or run "forgepilot trust commands" ("write" allows edits but no checks).',
    recoverable: true,
    context: { path },
  });
}

export function requireWritable(project: Project): void {
  if (project.trust === 'read-only') throw notTrusted(`${project.path} is read-only for ForgePilot.`, project);
}

export function requireCommands(project: Project): void {
  if (project.trust !== 'commands') throw notTrusted(`${project.path} is not trusted to run commands.`, project);
}

async function finish(context: TaskContext, record: TaskRecord, kind: Write, paths: string[]): Promise<void> {
  const { planApproved, applied, worktree } = record.row;
  // One that is half made is not on the task's record yet.
  const mayHaveWorktree = worktree !== null || (planApproved && applied === null);
  const closed = mayHaveWorktree && (await closeWorktree(context, execScope(context, record)));
  await context.ledger.change(context.ref, (task) => {
    Object.assign(task.row, { writing: null }, closed && { worktree: null });
    if (kind === 'rollback') {
      // A task that works in place has written without an apply, and this is what lets its rollback be undone.
      if (paths.length > 0) task.row.applied ??= paths;
      task.emit({ type: 'rolled-back', paths });
      return task.moveTo('rolledBack');
    }
    task.recordApplied(paths);
  });
}

function forgetWrite(row: TaskRow): void {
  // Or a later apply would pass for a cherry-pick that was cut short.
  if (row.writing === 'apply' && row.commit?.state === 'picking') row.commit = { ...row.commit, state: 'committed' };
  row.writing = null;
}

/** Brings a task whose write broke off in line with its journal. Returns whether the write had gone through. */
export async function settleWrite(context: TaskContext): Promise<boolean> {
  const { ledger, supervisor, ref } = context;
  const record = await ledger.read(ref);
  const { writing } = record.row;
  if (writing === null) return false;
  if (writing === 'landing') return settleLandingOf(context);
  const { state, paths } = await supervisor.exec(null).call('recover', { scope: execScope(context, record) });
  const wentThrough = state === (writing === 'rollback' ? 'rolledBack' : 'applied');
  if (wentThrough) await finish(context, record, writing, paths);
  else await ledger.change(ref, ({ row }) => forgetWrite(row));
  return wentThrough;
}

async function write(
  context: TaskContext,
  record: TaskRecord,
  kind: Write,
  work: () => Promise<string[]>,
): Promise<void> {
  await context.ledger.change(context.ref, (task) => void (task.row.writing = kind));
  const paths = await context.userFileWrites(record.project.path, () =>
    work().catch(async (error: unknown) => {
      if (await settleWrite(context)) return null;
      throw error;
    }),
  );
  if (paths) await finish(context, record, kind, paths);
}

/** Applies the selection or, without one, all that the user has not rejected. */
export async function applyTask(
  context: TaskContext,
  record: TaskRecord,
  { files, hunks, resolutions }: Selection & { resolutions?: Resolution[] } = {},
): Promise<void> {
  const { ledger, supervisor, ref } = context;
  const { row, project, patch } = record;
  requireWritable(project);
  if (!patch) throw new ForgeError('INVALID_TASK_STATE', 'The task has no change to apply.');
  await context.store.transact(ref.tenant, (tables) => requirePredecessors(tables, row));
  const normalized = files?.map((file) => path.normalize(file).split(path.sep).join('/'));
  const named = (files ?? hunks) && withoutRejectedHunks(record, { files: normalized, hunks });
  if (row.options.inPlace && (named || resolutions?.length)) {
    throw new ForgeError('INVALID_INPUT', 'This task works in place, so all of its change is in your files already.', {
      detail: 'Restore the files that you do not want, then apply it whole.',
    });
  }
  if (!named && rejectsEverything(record)) {
    throw new ForgeError('INVALID_INPUT', 'Every file of the change is rejected.', {
      detail: 'Accept some of it, or discard the task.',
    });
  }

  const chosen = named ? { ...row, excluded: excludeAllBut(patch.changes, named) } : row;
  requireGate(record, { asChecked: choiceKey({ row: chosen, patch }) === choiceKey(record) && !resolutions?.length });

  const params = { scope: execScope(context, record), baseTree: patch.baseTree, tree: patch.tree, resolutions };
  // Before the write, so that the task says what was applied even if the broker dies in it.
  await ledger.change(ref, (task) => {
    if (named) task.row.excluded = chosen.excluded;
    // No check has run on what the user wrote or chose in place of a conflict.
    if (resolutions?.length)
      task.row.trial = { choice: choiceKey({ row: task.row, patch }), tree: null, running: false };
  });
  try {
    await write(context, record, 'apply', () =>
      supervisor.exec(null).call('apply', { ...params, ...(named ?? selectionOf(record)) }),
    );
  } catch (error) {
    const { excluded, trial } = row;
    await ledger.change(
      ref,
      (task) => void (task.row.writing === null && Object.assign(task.row, { excluded, trial })),
    );
    throw error;
  }
}

/** Undoes an applied task, or discards an unapplied one. Either way its trees stay pinned, so its diff is not lost. */
export async function rollBackTask(context: TaskContext, record: TaskRecord): Promise<void> {
  const { applied, worktree } = record.row;
  const hasWritten = applied ? applied.length > 0 : worktree?.inPlace;
  if (!hasWritten) return finish(context, record, 'rollback', []);
  const scope = execScope(context, record);
  await write(context, record, 'rollback', () => context.supervisor.exec(null).call('rollback', { scope }));
}

export async function reapplyTask(context: TaskContext, record: TaskRecord): Promise<void> {
  requireWritable(record.project);
  const scope = execScope(context, record);
  await write(context, record, 'reapply', () => context.supervisor.exec(null).call('reapply', { scope }));
}
