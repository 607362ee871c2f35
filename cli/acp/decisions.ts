// What a task waits for, as a request for permission. Whether a decision is allowed is the broker's matter.
import { randomUUID } from 'node:crypto';
import type { PermissionOption, ToolCall } from '@agentclientprotocol/sdk';
import { rulesFor } from '@shared/domain/approvals';
import { holdsAtGate } from '@shared/domain/checks';
import type { Task, ToolRequest } from '@shared/domain/task';
import { asSeen } from '../drive/decisions';
import { describeFailedChecks } from '../drive/failed-checks';
import { count, paragraphs } from '../terminal/text';
import { withWaysOut } from '../views/next-steps';
import { describeResult, describeWait } from '../views/task';
import { prepareToEdit } from './consent';
import type { Conversation } from './conversation';
import { acceptedChanges, showChange } from './diffs';
import { asContent } from './markdown';
import { askInForm } from './questions';
import { describeCall, toolCallId } from './tool-calls';

/** The task after the decision; null where the user leaves it waiting, and `dismissed` where they give no answer. */
export type Decision = Promise<Task | null | 'dismissed'>;

export interface Asker {
  conversation: Conversation;
  /** As the user is shown it. */
  task: Task;
  /** Withdraws the question. */
  signal: AbortSignal;
}

/** Why a question is withdrawn when the task has been answered or changed elsewhere. */
export const MOVED_ON = Symbol('moved on');

/** The request's row in the editor ends as the action does. */
async function offer(
  { conversation, task, signal }: Asker,
  call: Omit<ToolCall, 'toolCallId'>,
  [yes, no]: [string, string],
  act: () => Promise<Task>,
): Decision {
  const { editor } = conversation;
  const id = toolCallId(task, `decision/${randomUUID()}`);
  const options: PermissionOption[] = [
    { optionId: 'allow', name: yes, kind: 'allow_once' },
    { optionId: 'reject', name: no, kind: 'reject_once' },
  ];
  let ending: Partial<ToolCall> = { status: 'failed' };
  try {
    const picked = await editor.ask({ toolCallId: id, ...call }, options, signal);
    if (picked === null && signal.reason === MOVED_ON)
      ending = { status: 'completed', title: `${call.title} (settled elsewhere)` };
    if (picked !== 'allow') return picked === null ? 'dismissed' : null;
    const decided = await act();
    ending = { status: 'completed' };
    return decided;
  } finally {
    editor.updateCall({ toolCallId: id, ...ending });
  }
}

/** Turning a plan down without a reason would only bring another, so "no" leaves it waiting for the user's words. */
async function askAboutPlan(asker: Asker): Decision {
  const { conversation, task, signal } = asker;
  const broker = await conversation.broker();
  const call = {
    title: 'Approve the plan?',
    kind: 'switch_mode',
    content: asContent(await describeWait(broker, task)),
  } as const;
  return offer(asker, call, ['Approve', 'Not yet'], async () => {
    await prepareToEdit(conversation, signal);
    return broker.call('tasks.approve', asSeen(task));
  });
}

async function askAboutCall({ conversation, task, signal }: Asker, request: ToolRequest): Decision {
  const broker = await conversation.broker();
  const call = describeCall(task, request, request.args);
  const content = [...call.content, ...asContent(await describeWait(broker, task))];
  const options: PermissionOption[] = [
    { optionId: 'allow', name: 'Allow once', kind: 'allow_once' },
    ...(rulesFor(request).length > 0
      ? [{ optionId: 'task', name: 'Allow for this task', kind: 'allow_always' } as const]
      : []),
    { optionId: 'reject', name: 'Refuse', kind: 'reject_once' },
  ];
  const picked = await conversation.editor.ask(
    { ...call, title: `${call.title} (${request.risk} risk)`, content },
    options,
    signal,
  );
  if (picked === null) return 'dismissed';
  if (picked === 'reject') return broker.call('tasks.reject', asSeen(task));
  return broker.call('tasks.approve', { ...asSeen(task), scope: picked === 'task' ? 'task' : 'once' });
}

export async function showResult(conversation: Conversation, task: Task): Promise<void> {
  const failures = await describeFailedChecks(await conversation.broker(), task);
  // The review was shown when it came.
  conversation.editor.show(
    paragraphs(failures, describeResult({ ...task, review: task.criteria.length > 0 ? task.review : null })),
  );
}

export async function askToApply(asker: Asker): Decision {
  const { conversation, task } = asker;
  const broker = await conversation.broker();
  await showResult(conversation, task);
  if (holdsAtGate(task)) return null;
  if (task.changes.length === 0) {
    const end = (): Promise<Task> => broker.call('tasks.apply', asSeen(task));
    return offer(asker, { title: 'End the task, which changes no files?', kind: 'other' }, ['End it', 'Not now'], end);
  }
  const files = count(acceptedChanges(task).length, 'file');
  const caveat = {
    passed: '',
    unchecked: '',
    failed: ', although the checks fail',
    notRun: ', although it is not checked',
  };
  const title = `${task.inPlace ? 'Keep' : 'Apply'} the change to ${files}${caveat[task.verdict]}?`;
  return offer(
    asker,
    { title, kind: 'edit', ...(await showChange(broker, task)) },
    [task.inPlace ? 'Keep' : 'Apply', 'Not now'],
    () => withWaysOut(task, () => broker.call('tasks.apply', asSeen(task))),
  );
}

async function askToGoOn(asker: Asker): Decision {
  const { conversation, task } = asker;
  const broker = await conversation.broker();
  const content = asContent(await describeWait(broker, task));
  return offer(asker, { title: 'Go on past the limit?', kind: 'other', content }, ['Go on', 'Stop here'], () =>
    broker.call('tasks.resume', asSeen(task)),
  );
}

export function askAboutWait(asker: Asker): Decision {
  const { conversation, task, signal } = asker;
  const { waitingFor } = task;
  switch (waitingFor?.kind) {
    case 'answers':
      return conversation.editor.hasForms ? askInForm(conversation, task, waitingFor, signal) : Promise.resolve(null);
    case 'plan':
      return askAboutPlan(asker);
    case 'tool':
      return askAboutCall(asker, waitingFor);
    case 'patch':
      return askToApply(asker);
    case 'limit':
      return askToGoOn(asker);
    case undefined:
      return Promise.resolve(null);
  }
}
