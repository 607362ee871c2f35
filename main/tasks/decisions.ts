import type { WaitingFor } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { ForgeError, toErrorData } from '@shared/errors';
import { getProject } from '../projects/projects';
import { failure, finishCall, getCall, startCall } from '../tools/call-log';
import { describeAnswers } from './briefings';
import { renewedAllowance } from './limits';
import type { TaskChange } from './task-change';
import { requireWritable } from './user-files';

// What a person's word does to a task. Each runs in one transaction, after `requireAction`, and leaves the task running.

type Waiting<Kind> = Extract<WaitingFor, { kind: Kind }>;

function rejectPlan(task: TaskChange, feedback: string): void {
  task.emit({ type: 'plan-rejected', planVersion: task.row.planVersion, feedback });
  const reason = feedback ? `Their feedback:\n${feedback}` : 'They gave no reason.';
  task.row.inbox.push(`The user did not approve the plan. ${reason}\n\nSubmit a new plan.`);
  task.moveTo('analyzing');
}

async function rejectCall(
  task: TaskChange,
  { callId, subject, args }: Waiting<'tool'>,
  message: string,
): Promise<void> {
  task.emit({ type: 'approval-answered', callId, approved: false, message });
  // As mail, it also holds back the commands that were to follow this call.
  if (message) task.row.inbox.push(`About the call that I refused: ${message}`);
  const detail = message ? `They said: ${message}` : 'Do not try it again; go on without it, or stop and say why.';
  await startCall(task, await getCall(task, callId), 'rejected', { subject, reason: String(args.reason ?? '') });
  await finishCall(
    task,
    callId,
    failure(toErrorData(new ForgeError('TOOL_NOT_ALLOWED', 'The user refused this call.', { detail }))),
  );
  task.moveTo('executing');
}

export async function approve(task: TaskChange): Promise<void> {
  const { row, tables } = task;
  if (row.waitingFor?.kind !== 'tool') {
    requireWritable(await getProject(tables, row.projectId));
    return task.approvePlan({ inAdvance: false });
  }
  const { callId } = row.waitingFor;
  await tables.toolCalls.update({ taskId: row.id, id: callId }, { decision: 'approved' });
  task.emit({ type: 'approval-answered', callId, approved: true, message: '' });
  task.moveTo('executing');
}

export async function reject(task: TaskChange, message: string): Promise<void> {
  const { waitingFor } = task.row;
  if (waitingFor?.kind === 'tool') await rejectCall(task, waitingFor, message.trim());
  else rejectPlan(task, message.trim());
}

export async function answer(task: TaskChange, given: string[]): Promise<void> {
  const { callId, questions } = task.row.waitingFor as Waiting<'answers'>;
  // Words beyond the last question belong to its answer: most likely the user left out the quotes.
  const last = questions.length - 1;
  const answers = [...given.slice(0, last), ...(given.length > last ? [given.slice(last).join(' ')] : [])].map((text) =>
    text.trim(),
  );
  task.emit({ type: 'questions-answered', callId, answers });
  await finishCall(task, callId, { text: describeAnswers(questions, answers) });
  task.moveTo(task.row.resumeAt);
}

export function resume(task: TaskChange): void {
  Object.assign(task.row.counters, renewedAllowance);
  task.moveTo(task.row.resumeAt);
}

export async function send(task: TaskChange, given: string): Promise<void> {
  const { row } = task;
  const text = given.trim();
  if (!text)
    throw new ForgeError('INVALID_INPUT', 'The message is empty.', {
      detail: 'Write what you want to tell the model.',
    });
  if (row.status === 'clarifying') return answer(task, [text]);
  if (row.status === 'awaitingPlanApproval' || row.status === 'awaitingToolApproval') return reject(task, text);

  task.emit({ type: 'user-message', text });
  row.inbox.push(text);
  Object.assign(row.counters, renewedAllowance, { repairs: 0 });
  if (!isRunning(row.status)) task.moveTo(row.worktree ? 'executing' : row.resumeAt);
}
