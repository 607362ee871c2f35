import { type ErrorData, ForgeError, hasCode, toErrorData } from '@shared/errors';
import type { ExecScope } from '@shared/workers/exec';
import { withOrigins } from '../../checks/baseline';
import { checksToRun, runFailedFirst } from '../../checks/parts';
import { inScratch } from '../../checks/scratch';
import { admitCheck } from '../../tools/engine-checks';
import { choiceKey, selectionOf } from '../choice';
import type { CommandReport } from '../commands';
import type { TaskRun } from '../context';
import type { TaskRecord } from '../record';
import { requireCommands } from '../user-files';

async function checkOnTrial(run: TaskRun, record: TaskRecord, scope: ExecScope): Promise<CommandReport[]> {
  const { ledger, ref, exec } = run;
  const { patch } = record;
  if (!patch) return [];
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
  const due = await checksToRun(run, record);
  await ledger.change(ref, (task) => void (task.row.trial = { choice: choiceKey(record), tree, running: true }));
  const reports: CommandReport[] = [];
  for (const check of due) {
    requireCommands((await ledger.read(ref)).project);
    reports.push(await runFailedFirst(run, check, { scope, tree }));
  }
  return reports;
}

/** Runs the checks on exactly what an apply would leave in the user's folder. No model takes part. */
export async function recheck(run: TaskRun, record: TaskRecord): Promise<void> {
  let refusal: ErrorData | null = null;
  for (const check of record.row.options.checks) {
    const admission = await admitCheck(run, check);
    if (admission === 'asked') return;
    if (admission !== 'allowed') refusal = admission;
  }
  try {
    if (!refusal) {
      const { reports, baseTree } = await inScratch(run, record, 'current', async (scope) => ({
        reports: await checkOnTrial(run, record, scope),
        baseTree: scope.worktree.baseTree,
      }));
      await withOrigins(run, reports, baseTree);
    }
  } catch (error) {
    if (run.signal.aborted || hasCode(error, 'PROCESS_EXITED')) throw error;
    refusal = toErrorData(error);
  }
  await run.ledger.change(run.ref, (task) => {
    const { row } = task;
    delete row.options.rerunsFailuresOf;
    row.trial = row.trial && !refusal ? { ...row.trial, running: false } : null;
    if (row.inbox.length > 0) task.moveTo('executing');
    else task.offerPatch(refusal);
  });
}
