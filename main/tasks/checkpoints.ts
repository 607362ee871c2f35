import { existsSync } from 'node:fs';
import type { Checkpoint } from '@shared/domain/checkpoint';
import { clipEnd } from '@shared/domain/clip';
import { ForgeError } from '@shared/errors';
import { LessThan } from 'typeorm';
import { settleSteps } from '../modes/steps';
import type { CheckpointRow, PatchRow } from '../store/rows';
import { announceChanges, recordChanges, recordHandEdits } from './changes';
import { execScope, type TaskContext } from './context';
import { findChange } from './record';
import type { TaskChange } from './task-change';

/** Enough to tell one turn from another in a list. */
const MAX_SUMMARY_LENGTH = 200;

export function presentCheckpoint({ number, reason, summary, files, createdAt }: CheckpointRow): Checkpoint {
  return { number, reason, summary: clipEnd(summary ?? '', MAX_SUMMARY_LENGTH), files, createdAt };
}

/** The task's patch must be current. Returns the checkpoint's number. */
export async function saveCheckpoint(task: TaskChange, reason: Checkpoint['reason']): Promise<number> {
  const { checkpoints, patches } = task.tables;
  const { id: taskId, patchVersion, summary, coderThread: thread, excluded, inbox } = task.row;
  const checkpoint: CheckpointRow = {
    taskId,
    number: ((await checkpoints.first({ taskId }, { number: 'DESC' }))?.number ?? 0) + 1,
    reason,
    summary,
    patchVersion,
    files: (await patches.first({ taskId, version: patchVersion }))?.changes.length ?? 0,
    thread,
    messageCount: ((await task.lastMessage(thread))?.position ?? -1) + 1,
    excluded,
    // The message that the user sent after a turn is among what a rewind to that turn takes back.
    inbox: reason === 'turn' ? [] : inbox,
    createdAt: task.time,
  };
  await checkpoints.insert(checkpoint);
  task.emit({ type: 'checkpoint-saved', checkpoint: presentCheckpoint(checkpoint) });
  return checkpoint.number;
}

/** Goes on in a copy of the conversation as it was, so that the log stays append-only and the rewind can be undone. */
async function forkThread(
  task: TaskChange,
  { taskId, thread, messageCount }: CheckpointRow,
  name: string,
): Promise<void> {
  const { messages } = task.tables;
  const kept = await messages.find(
    { taskId, thread, position: LessThan(messageCount) },
    { order: { position: 'ASC' } },
  );
  for (const message of kept) await messages.insert({ ...message, thread: name });
  await task.answerOpenCalls(name);
  task.row.coderThread = name;
}

function findCheckpoint(
  { store, ref }: TaskContext,
  number: number,
): Promise<{ checkpoint: CheckpointRow; patch: PatchRow }> {
  return store.transact(ref.tenant, async ({ checkpoints, patches }) => {
    const checkpoint = await checkpoints.first({ taskId: ref.id, number });
    const patch = checkpoint && (await patches.first({ taskId: ref.id, version: checkpoint.patchVersion }));
    if (checkpoint && patch) return { checkpoint, patch };
    throw new ForgeError('INVALID_INPUT', `The task has no checkpoint ${number}.`, {
      detail: '"forgepilot checkpoints" lists them.',
    });
  });
}

/** Carries out the rewind that is on record, if there is one. A crash may have cut it short. */
export async function finishRewind(context: TaskContext): Promise<void> {
  const { ledger, ref, exec } = context;
  const record = await ledger.read(ref);
  const { rewinding, worktree } = record.row;
  if (!rewinding || !worktree) return;
  const { checkpoint, patch } = await findCheckpoint(context, rewinding.to);
  // Without its worktree the task still has the patch, which is pinned in git.
  if (existsSync(worktree.root))
    await exec.call('resetWorktree', { scope: execScope(context, record), tree: patch.tree });
  await ledger.change(ref, async (task) => {
    const { summary, patchVersion, excluded, inbox } = checkpoint;
    await forkThread(task, checkpoint, `coder-${rewinding.undo}`);
    Object.assign(task.row, { summary, patchVersion, excluded, inbox, trial: null, rewinding: null, error: null });
    // An earlier checkpoint may lie before an update from the user's files.
    task.row.worktree = { ...worktree, baseTree: patch.baseTree };
    await settleSteps(task);
    task.emit({ type: 'rewound', ...rewinding });
    announceChanges(task, patch.changes);
    if (task.row.status !== 'awaitingPatchApproval') task.offerPatch();
  });
}

export async function rewind(context: TaskContext, to: number): Promise<void> {
  await findCheckpoint(context, to);
  await recordHandEdits(context);
  await context.ledger.change(context.ref, async (task) => {
    task.row.rewinding = { to, undo: await saveCheckpoint(task, 'beforeRewind') };
  });
  await finishRewind(context);
}

/** Undoes the change to one file, as the user asks, and tells the coder so that it does not count on it. */
export async function restoreFile(context: TaskContext, named: string): Promise<void> {
  const { ledger, ref, exec } = context;
  await recordHandEdits(context);
  const record = await ledger.read(ref);
  const { path, from } = findChange(record, named);
  if (!record.row.options.inPlace) await ledger.change(ref, (task) => saveCheckpoint(task, 'beforeRestore'));
  for (const file of from === undefined ? [path] : [path, from]) {
    await exec.call('runTool', { scope: execScope(context, record), name: 'restore_file', args: { path: file } });
  }
  await recordChanges(context);
  await ledger.change(ref, async (task) => {
    task.emit({ type: 'file-restored', path });
    const text = `I have undone your change to ${path}. Leave it as it is unless I ask.`;
    await task.appendMessage(task.row.coderThread, { kind: 'user', text });
  });
}
