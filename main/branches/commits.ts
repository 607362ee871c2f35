import type { CommitPreview, TaskCommit } from '@shared/domain/commit';
import { acceptanceUnder } from '@shared/domain/exclusions';
import { ForgeError } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import type { ExecBranchProtocol } from '@shared/workers/exec-branches';
import { readSettings } from '../settings';
import type { TaskRow } from '../store/rows';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { recordHandEdits } from '../tasks/changes';
import { exclusionsOf, rejectsEverything, selectionOf } from '../tasks/choice';
import { execScope, type TaskContext } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { requireWritable } from '../tasks/user-files';
import { closeWorktree } from '../tasks/worktrees';
import { draftMessage, tidyMessage } from './draft-message';

export function requireBranch({ options }: TaskRow): void {
  if (!options.inPlace) return;
  throw new ForgeError('INVALID_TASK_STATE', 'This task works in place, so it has no branch to commit on.', {
    detail: 'Its change is in your files already. Keep it with "apply", and commit it with git.',
    context: { reason: 'inPlace' },
  });
}

function acceptedChange(context: TaskContext, record: TaskRecord): Params<ExecBranchProtocol, 'inspectCommit'> {
  if (!record.patch) throw new ForgeError('INVALID_TASK_STATE', 'The task has no change.');
  const { baseTree, tree } = record.patch;
  return { scope: execScope(context, record), baseTree, tree, ...selectionOf(record) };
}

export async function exportPatch(context: TaskContext): Promise<string | null> {
  const record = await context.ledger.read(context.ref);
  if (!record.patch?.changes.length || rejectsEverything(record)) return null;
  return onceMoreIfWorkerDies(() => context.exec.call('writeAcceptedPatch', acceptedChange(context, record)));
}

export async function previewCommit(context: TaskContext): Promise<CommitPreview> {
  const record = await context.ledger.read(context.ref);
  const { row, project, plan, patch } = record;
  requireWritable(project);
  const { earlierMessage, recentSubjects, ...facts } = await onceMoreIfWorkerDies(() =>
    context.exec.call('inspectCommit', acceptedChange(context, record)),
  );
  const acceptance = acceptanceUnder(row.excluded);
  const changes = patch?.changes ?? [];
  const partOnly = changes.every((change) => acceptance(change) === 'accepted')
    ? null
    : changes.filter((change) => acceptance(change) !== 'rejected').map(({ path }) => path);
  const { goal, mode, summary } = row;
  const { gitMessageStyle: style } = await context.store.transact(context.ref.tenant, readSettings);
  const draft = draftMessage({ goal, mode, summary, plan: plan?.content ?? null, partOnly, recentSubjects, style });
  // A request may quote a key, and a commit travels further than the task does.
  return { ...facts, message: earlierMessage ?? context.ledger.redactor.redact(draft) };
}

export function requireMessage(given: string): string {
  const message = tidyMessage(given);
  if (message && !message.includes('\0')) return message;
  throw new ForgeError('INVALID_INPUT', `The commit message ${message ? 'is not text' : 'is empty'}.`, {
    detail: 'Write one, or give none to use the draft.',
  });
}

export function recordCommit({ ledger, ref }: TaskContext, commit: TaskCommit): Promise<void> {
  return ledger.change(ref, (task) => {
    task.row.commit = commit;
    task.emit({ type: 'committed', commit });
  });
}

/** Makes the task's branch hold the accepted part of its change, unless it does already. */
export async function commitTask(context: TaskContext, given?: string): Promise<TaskCommit> {
  const record = await context.ledger.read(context.ref);
  requireWritable(record.project);
  if (await recordHandEdits(context)) {
    throw new ForgeError('PATCH_VALIDATION_FAILED', "The task's worktree has been edited since its change was shown.", {
      detail: 'Nothing was committed. The diff now includes those edits: look at it, then try again.',
      recoverable: true,
    });
  }
  const message = requireMessage(given ?? (await previewCommit(context)).message);
  const change = acceptedChange(context, record);
  const made = await onceMoreIfWorkerDies(() => context.exec.call('commitChange', { ...change, message }));
  const madeFrom = { tree: change.tree, excluded: exclusionsOf(record) };
  const commit: TaskCommit = { ...made, madeFrom, state: 'committed', picked: null };
  if (JSON.stringify(commit) !== JSON.stringify(record.row.commit)) await recordCommit(context, commit);
  return commit;
}

export async function keepBranch(context: TaskContext, message?: string): Promise<void> {
  const { ledger, ref } = context;
  const commit: TaskCommit = { ...(await commitTask(context, message)), state: 'kept' };
  const closed = await closeWorktree(context, execScope(context, await ledger.read(ref)));
  await ledger.change(ref, (task) => {
    Object.assign(task.row, { commit }, closed && { worktree: null });
    task.emit({ type: 'committed', commit });
    task.complete();
    // A message then reopens it as an update would, so that a later commit cannot drop the change that was kept.
    task.row.carry = { patchVersion: task.row.patchVersion, worktreeClosed: closed };
    task.row.resumeAt = 'approved';
  });
}
