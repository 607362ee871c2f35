import type { Checkpoint } from '@shared/domain/checkpoint';
import { clipEnd } from '@shared/domain/clip';
import { ForgeError } from '@shared/errors';
import { LessThan } from 'typeorm';
import type { CheckpointRow } from '../store/rows';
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
  const { id: taskId, patchVersion, summary, coderThread: thread } = task.row;
  const checkpoint: CheckpointRow = {
    taskId,
    number: ((await checkpoints.first({ taskId }, { number: 'DESC' }))?.number ?? 0) + 1,
    reason,
    summary,
    patchVersion,
    files: (await patches.first({ taskId, version: patchVersion }))?.changes.length ?? 0,
    thread,
    messageCount: ((await task.lastMessage(thread))?.position ?? -1) + 1,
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

export async function rewind(context: TaskContext, number: number): Promise<void> {
  const { ledger, store, ref, exec } = context;
  const target = await store.transact(ref.tenant, async ({ checkpoints, patches }) => {
    const checkpoint = await checkpoints.first({ taskId: ref.id, number });
    const patch = checkpoint && (await patches.first({ taskId: ref.id, version: checkpoint.patchVersion }));
    return checkpoint && patch && { checkpoint, patch };
  });
  if (!target) {
    throw new ForgeError('INVALID_INPUT', `The task has no checkpoint ${number}.`, {
      detail: '"forgepilot checkpoints" lists them.',
    });
  }
  const { checkpoint, patch } = target;

  await recordHandEdits(context);
  const undo = await ledger.change(ref, (task) => saveCheckpoint(task, 'beforeRewind'));
  await exec.call('resetWorktree', { scope: execScope(context, await ledger.read(ref)), tree: patch.tree });
  await ledger.change(ref, async (task) => {
    const { row } = task;
    await forkThread(task, checkpoint, `coder-${undo}`);
    // An earlier checkpoint may lie before an update from the user's files.
    const worktree = row.worktree && { ...row.worktree, baseTree: patch.baseTree };
    Object.assign(row, {
      worktree,
      patchVersion: patch.version,
      summary: checkpoint.summary,
      trial: null,
      error: null,
    });
    task.emit({ type: 'rewound', to: number, undo });
    announceChanges(task, patch.changes);
    if (row.status !== 'awaitingPatchApproval') task.offerPatch();
  });
}

/** Undoes the change to one file, as the user asks, and tells the coder so that it does not count on it. */
export async function restoreFile(context: TaskContext, named: string): Promise<void> {
  const { ledger, ref, exec } = context;
  await recordHandEdits(context);
  const record = await ledger.read(ref);
  const { path, from } = findChange(record, named);
  await ledger.change(ref, (task) => saveCheckpoint(task, 'beforeRestore'));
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
