import type { ContentBlock, StopReason } from '@agentclientprotocol/sdk';
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { ForgeError, hasCode, toErrorData } from '@shared/errors';
import { describeError } from '../views/error';
import { type Outcome, takePrompt } from './commands';
import type { Conversation } from './conversation';
import { askAboutWait, askToApply, type Decision, MOVED_ON, showResult } from './decisions';
import { readPrompt } from './prompt-content';
import { askInChat } from './questions';
import { describeWaysOn } from './routing';

/** All that a question shows. A task's sequence also grows by events that change none of it. */
function standingOf({ status, waitingFor, tree, excluded, verdict, gate }: Task): string {
  return JSON.stringify([status, waitingFor, tree, excluded, verdict, gate]);
}

function untilStopped(conversation: Conversation, task: Task, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const look = (): void => {
      if (!signal.aborted && isRunning(conversation.newest(task).status)) return;
      stopWatching();
      signal.removeEventListener('abort', look);
      resolve();
    };
    const stopWatching = conversation.watch(look);
    signal.addEventListener('abort', look);
    look();
  });
}

/** Asks until the user answers, here or elsewhere. An answer from elsewhere gives the task as it then is. */
async function settle(conversation: Conversation, task: Task, ask: typeof askAboutWait, stop: AbortSignal): Decision {
  const question = new AbortController();
  const withdraw = (): void => question.abort();
  const shown = standingOf(task);
  const hasMoved = (): boolean => standingOf(conversation.newest(task)) !== shown;
  const look = (): void => void (hasMoved() && question.abort(MOVED_ON));
  const stopWatching = conversation.watch(look);
  stop.addEventListener('abort', withdraw);
  look();
  try {
    const decided = await ask({ conversation, task, signal: question.signal });
    return (!decided || decided === 'dismissed') && hasMoved() ? conversation.newest(task) : decided;
  } catch (error) {
    const isStale = hasCode(error, 'INVALID_TASK_STATE', 'CANCELLED');
    if (isStale && conversation.newest(task).sequence > task.sequence) return conversation.newest(task);
    if (hasCode(error, 'CANCELLED', 'PROCESS_EXITED')) throw error;
    conversation.editor.show(describeError(toErrorData(error)));
    return null;
  } finally {
    stopWatching();
    stop.removeEventListener('abort', withdraw);
  }
}

async function conclude(conversation: Conversation, task: Task): Promise<StopReason> {
  const { waitingFor } = task;
  if (task.checksOnly && task.status === 'completed') await showResult(conversation, task);
  if (waitingFor?.kind === 'answers') askInChat(conversation, task, waitingFor);
  else conversation.editor.say(describeWaysOn(task));
  if (waitingFor?.kind !== 'limit') return 'end_turn';
  return waitingFor.limit === 'tokens'
    ? 'max_tokens'
    : waitingFor.limit === 'rounds'
      ? 'max_turn_requests'
      : 'end_turn';
}

async function follow(
  conversation: Conversation,
  outcome: NonNullable<Outcome>,
  stop: AbortSignal,
): Promise<StopReason> {
  let { task } = outcome;
  for (let ask = outcome.offersChange ? askToApply : askAboutWait; ; ask = askAboutWait) {
    conversation.track(task);
    await untilStopped(conversation, task, stop);
    stop.throwIfAborted();
    task = await conversation.catchUp(task);
    // Takes in what the user has edited in the worktree, so that the diff shows what would be applied.
    if (task.actions.includes('apply'))
      task = await conversation.catchUp(await (await conversation.broker()).call('tasks.refresh', { taskId: task.id }));
    stop.throwIfAborted();
    if (isRunning(task.status)) continue;
    const decided = await settle(conversation, task, ask, stop);
    stop.throwIfAborted();
    if (decided === 'dismissed') return 'cancelled';
    if (decided === null) return conclude(conversation, conversation.newest(task));
    task = decided;
  }
}

/** Ends the model's stream and any command at once. The task is kept, and so is a question that it has asked. */
export async function pauseWork(conversation: Conversation): Promise<void> {
  for (const task of conversation.tasks.filter(({ status }) => isRunning(status))) {
    const broker = await conversation.broker();
    await broker.call('tasks.pause', { taskId: task.id }).catch((error: unknown) => {
      // It has stopped by itself in the meantime.
      if (!hasCode(error, 'INVALID_TASK_STATE')) throw error;
    });
    conversation.editor.say(describeWaysOn(await conversation.catchUp(task)));
  }
}

async function work(conversation: Conversation, blocks: ContentBlock[], stop: AbortSignal): Promise<StopReason> {
  try {
    const prompt = await readPrompt(blocks, conversation.project.path);
    await conversation.refresh();
    stop.throwIfAborted();
    const outcome = await takePrompt(conversation, prompt, stop);
    if (outcome) return await follow(conversation, outcome, stop);
    return stop.aborted ? 'cancelled' : 'end_turn';
  } catch (error) {
    if (stop.reason instanceof ForgeError) throw stop.reason;
    if (!stop.aborted && !hasCode(error, 'CANCELLED')) throw error;
    // Closing the editor is like closing the window: the task goes on until it needs the user.
    if (stop.aborted && !conversation.editor.isGone) await pauseWork(conversation);
    return 'cancelled';
  } finally {
    await conversation.editor.flush();
  }
}

/** One prompt, until its task ends or waits for words. `request` aborts when the editor takes the request back. */
export async function takeTurn(
  conversation: Conversation,
  blocks: ContentBlock[],
  request: AbortSignal,
): Promise<StopReason> {
  if (conversation.turn?.stop.signal.aborted) await conversation.turn.ended;
  if (conversation.turn) {
    const detail = 'Cancel it, which keeps its task, and send this again.';
    throw new ForgeError('INVALID_TASK_STATE', 'The last prompt is still being worked on.', {
      detail,
      recoverable: true,
    });
  }
  const stop = new AbortController();
  request.addEventListener('abort', () => stop.abort());
  const working = work(conversation, blocks, stop.signal).finally(() => (conversation.turn = undefined));
  conversation.turn = { stop, ended: working.catch(() => {}) };
  return working;
}

export async function cancelTurn(conversation: Conversation): Promise<void> {
  const { turn } = conversation;
  turn?.stop.abort();
  await (turn?.ended ?? pauseWork(conversation));
}
