import { hash } from 'node:crypto';
import path from 'node:path';
import { type ErrorData, ForgeError, hasCode, toErrorData } from '@shared/errors';
import type { ExecScope } from '@shared/workers/exec';
import { admitCheck } from '../../tools/engine-checks';
import { choiceKey, selectionOf } from '../choice';
import { runCommand } from '../commands';
import { execScope, type TaskRun } from '../context';
import type { TaskRecord } from '../record';
import { requireCommands } from '../user-files';
import { closeWorktree, openWorktree } from '../worktrees';

/** To the exec worker it is another task, so the task's own worktree, with the rejected hunks, is left alone. */
function trialScope(run: TaskRun, record: TaskRecord): ExecScope {
  const scope = execScope(run, record);
  const taskId = hash('sha256', `${scope.taskId} trial`).slice(0, 32);
  return {
    ...scope,
    taskId,
    worktree: null,
    folders: { ...scope.folders, task: path.join(scope.folders.task, 'trial') },
  };
}

async function checkOnTrial(run: TaskRun, record: TaskRecord, bare: ExecScope): Promise<void> {
  const { ledger, ref, exec, signal } = run;
  const { row, patch } = record;
  if (!patch) return;
  const scope = { ...bare, worktree: (await openWorktree(run, bare, 'current')).worktree };
  const change = { baseTree: patch.baseTree, tree: patch.tree, ...selectionOf(record) };
  const { conflicts: paths } = await exec.call('mergeIntoWorktree', { scope, ...change });
  if (paths.length > 0) {
    throw new ForgeError('PATCH_CONFLICT', "Your own changes conflict with the task's, so the checks were not run.", {
      detail: 'Update the task from your files, or leave those files out.',
      recoverable: true,
      context: { paths },
    });
  }
  const { tree } = await exec.call('snapshot', { scope });
  await ledger.change(ref, (task) => void (task.row.trial = { choice: choiceKey(record), tree, running: true }));
  for (const check of row.options.checks) {
    requireCommands((await ledger.read(ref)).project);
    await runCommand(run, { ...check, callId: null, scope });
    signal.throwIfAborted();
  }
}

/** Runs the checks on exactly what an apply would leave in the user's folder. No model takes part. */
export async function recheck(run: TaskRun, record: TaskRecord): Promise<void> {
  let refusal: ErrorData | null = null;
  for (const check of record.row.options.checks) {
    const admission = await admitCheck(run, check);
    if (admission === 'asked') return;
    if (admission !== 'allowed') refusal = admission;
  }
  const scope = trialScope(run, record);
  // One that a crash left behind may hold an earlier choice.
  await run.exec.call('removeWorktree', { scope });
  try {
    if (!refusal) await checkOnTrial(run, record, scope);
  } catch (error) {
    if (run.signal.aborted || hasCode(error, 'PROCESS_EXITED')) throw error;
    refusal = toErrorData(error);
  } finally {
    await closeWorktree(run, scope);
  }
  await run.ledger.change(run.ref, (task) => {
    const { row } = task;
    row.trial = row.trial && !refusal ? { ...row.trial, running: false } : null;
    if (row.inbox.length > 0) task.moveTo('executing');
    else task.offerPatch(refusal);
  });
}
