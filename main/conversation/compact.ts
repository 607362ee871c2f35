import { isRunning } from '@shared/domain/task-status';
import { ForgeError, toErrorData } from '@shared/errors';
import { compact } from '../context/compaction';
import { askAbout, type Conversation, findConversation } from '../context/inspection';
import type { TaskRow } from '../store/rows';
import { type CallerContext, type TaskRun, withoutStop } from '../tasks/context';
import { learnSecrets } from '../tasks/secrets';
import type { TaskChange } from '../tasks/task-change';

/** Nothing may come between a call and its result. */
async function hasOpenCall({ row, tables }: TaskChange, thread: string): Promise<boolean> {
  const calls = await tables.toolCalls.count({ taskId: row.id, thread });
  return calls > (await tables.toolCalls.count({ taskId: row.id, thread, state: 'finished' }));
}

/** Returns whether there was anything to summarise. If no summary can be had, the steps stay. */
async function compactNow(
  run: TaskRun,
  { thread, outlook }: Conversation,
  stays: (row: TaskRow) => boolean,
): Promise<boolean> {
  const { plan } = await askAbout(run, thread, outlook.entries, (agent) => agent.call('planFullCompaction', outlook));
  if (!plan) return false;
  await compact(run, { role: outlook.role, thread }, plan, async (task) => {
    if (stays(task.row) && (await task.lastMessage(thread))?.position === outlook.entries - 1) return;
    throw new ForgeError('INVALID_TASK_STATE', 'The task went on while its steps were being summarised.', {
      detail: 'Nothing was changed. Try again.',
      recoverable: true,
    });
  });
  return true;
}

export async function compactOnRequest(context: CallerContext): Promise<'compacted' | 'queued' | 'nothingToCompact'> {
  const { ledger, ref } = context;
  const conversation = await findConversation(context);
  if (!conversation) return 'nothingToCompact';
  const isQueued = await ledger.change(ref, async (task) => {
    const mustWait = isRunning(task.row.status) || (await hasOpenCall(task, conversation.thread));
    if (mustWait) task.row.options.compactsNext = true;
    return mustWait;
  });
  if (isQueued) return 'queued';
  await learnSecrets(context, await ledger.read(ref));
  const isDone = await compactNow(withoutStop(context), conversation, ({ status }) => !isRunning(status));
  return isDone ? 'compacted' : 'nothingToCompact';
}

/** Before a request. The task goes on whatever becomes of it. */
export async function compactAsAsked(run: TaskRun, thread: string): Promise<void> {
  let cause: string | null = 'There was too little to summarise.';
  try {
    const conversation = await findConversation(run, thread);
    if (conversation && (await compactNow(run, conversation, () => true))) cause = null;
  } catch (error) {
    run.signal.throwIfAborted();
    cause = toErrorData(error).message;
  }
  await run.ledger.change(run.ref, (task) => {
    delete task.row.options.compactsNext;
    if (cause) task.emit({ type: 'notice', notice: 'notCompacted', message: cause });
  });
}
