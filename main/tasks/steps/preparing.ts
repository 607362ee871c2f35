import { asData } from '@shared/domain/conversation';
import { nothingExcluded } from '@shared/domain/exclusions';
import type { TaskBase } from '@shared/domain/vocabulary';
import type { Result } from '@shared/rpc/peer';
import type { PinnedBase, Worktree } from '@shared/workers/exec';
import type { ExecReviewProtocol } from '@shared/workers/exec-review';
import { auditPlanInAdvance } from '../../audit/decisions';
import type { PatchRow, TaskRow } from '../../store/rows';
import { recordChanges } from '../changes';
import { exclusionsOf, selectionOf } from '../choice';
import { execScope, type TaskRun } from '../context';
import type { TaskRecord } from '../record';
import { spareFirstScan } from '../secrets';
import { shownScope } from '../shown';
import type { TaskChange } from '../task-change';
import { requireWritable } from '../user-files';
import { openWorktree } from '../worktrees';
import { startInPlace } from './in-place';

function takeWorktree(task: TaskChange, { worktree, warnings }: { worktree: Worktree; warnings: string[] }): void {
  task.row.worktree = worktree;
  task.emit({ type: 'worktree-ready', worktree: worktree.root, branch: worktree.branch });
  for (const message of warnings) task.emit({ type: 'notice', notice: 'workspaceWarning', message });
}

function describeUpdate(
  row: TaskRow,
  patch: PatchRow,
  { conflicts, unmerged }: Result<ExecReviewProtocol, 'mergeIntoWorktree'>,
): string {
  const { files, hunks } = exclusionsOf({ row, patch });
  const parts = [
    'Your worktree now holds my present files, with your change merged onto them. Read a file again before you edit it.',
  ];
  if (files.length + hunks.length > 0)
    parts.push('The parts of your change that I rejected are gone. Do not bring them back.');
  if (conflicts.length > 0) {
    parts.push(
      `I have changed these files too, so they are as I left them, without your change: ${conflicts.join(', ')}. ` +
        'Make your change to them again, and keep mine. This is what is to be made:',
      asData(unmerged),
    );
  }
  return parts.join('\n\n');
}

/** Moves a task onto the user's present files. The old patch stays pinned, so this can be cut short at any point. */
async function updateFromCheckout(
  run: TaskRun,
  record: TaskRecord,
  carry: NonNullable<TaskRow['carry']>,
): Promise<void> {
  const { ledger, store, ref } = run;
  const patch = await store.transact(ref.tenant, ({ patches }) =>
    patches.first({ taskId: ref.id, version: carry.patchVersion }),
  );
  if (!patch) throw new Error('The patch to carry is not on record.');
  if (!carry.worktreeClosed) {
    await run.terminals.withoutShellsIn(ref.id, () =>
      run.exec.call('removeWorktree', { scope: execScope(run, record) }),
    );
    return ledger.change(
      ref,
      ({ row }) => void Object.assign(row, { worktree: null, carry: { ...carry, worktreeClosed: true } }),
    );
  }

  const opened = await openWorktree(run, { ...execScope(run, record), worktree: null }, 'current');
  const scope = { ...(await shownScope(run, record)), worktree: opened.worktree };
  const change = { baseTree: patch.baseTree, tree: patch.tree, ...selectionOf({ row: record.row, patch }) };
  const merge = await run.exec.call('mergeIntoWorktree', { scope, ...change });
  const { conflicts } = merge;
  const text = describeUpdate(record.row, patch, merge);
  await ledger.change(ref, (task) => takeWorktree(task, opened));
  await recordChanges(run);
  await ledger.change(ref, async (task) => {
    const { row } = task;
    Object.assign(row, {
      carry: null,
      trial: null,
      excluded: nothingExcluded,
      options: { ...row.options, base: 'current' },
    });
    task.emit({ type: 'updated-from-checkout', conflicts });
    const needsCoder = conflicts.length > 0 || row.inbox.length > 0;
    if (needsCoder) row.inbox.unshift(text);
    else await task.appendMessage(row.coderThread, { kind: 'user', text });
    task.moveTo(needsCoder ? 'executing' : 'validating');
  });
}

/** It only saves time: an agent that does not start now fails again at the coder's turn, which reports it. */
function startAgentMeanwhile({ supervisor, ref }: TaskRun, { row }: TaskRecord): void {
  const { provider } = row.model;
  if (provider)
    supervisor
      .agent(ref.id)
      .call('warmUp', { provider })
      .catch(() => {});
}

/** A member of a group starts from the group's base, with the changes of the parts that it builds on. */
async function baseOf(run: TaskRun, record: TaskRecord): Promise<TaskBase | PinnedBase> {
  const { base, startsFrom } = record.row.options;
  if (!startsFrom) return base;
  const changes = startsFrom.predecessors.flatMap(({ change }) => change ?? []);
  return run.exec.call('stackChanges', { scope: execScope(run, record), base: startsFrom.base, changes });
}

export async function prepareWorktree(run: TaskRun, record: TaskRecord): Promise<void> {
  requireWritable(record.project);
  const { carry, options } = record.row;
  if (!carry) await auditPlanInAdvance(run, record);
  if (options.inPlace) return startInPlace(run, record);
  if (carry) return updateFromCheckout(run, record, carry);
  startAgentMeanwhile(run, record);
  const base = await baseOf(run, record);
  const opened = await openWorktree(run, execScope(run, record), base);
  if (base === 'current' && record.project.setupCommand === null) spareFirstScan(record, opened.worktree.root);
  await run.ledger.change(run.ref, (task) => {
    takeWorktree(task, opened);
    task.moveTo('executing');
  });
}
