import type { BrokerProtocol } from '@shared/api';
import type { WaitingFor } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import type { TaskBase } from '@shared/domain/vocabulary';
import { ForgeError, toErrorData } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import { getProject } from '../projects/projects';
import { failure, finishCall, getCall, startCall } from '../tools/call-log';
import { describeAnswers } from './briefings';
import { saveCheckpoint } from './checkpoints';
import { choiceKey } from './choice';
import { renewedAllowance } from './limits';
import { findChange, loadRecord, type TaskRecord } from './record';
import type { TaskChange } from './task-change';
import { requireCommands, requireWritable } from './user-files';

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

export async function approve(task: TaskChange, base?: TaskBase): Promise<void> {
  const { row, tables } = task;
  if (row.waitingFor?.kind !== 'tool') {
    requireWritable(await getProject(tables, row.projectId));
    if (base) row.options.base = base;
    if (base === 'head') row.options.inPlace = false;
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

type Place = NonNullable<Params<BrokerProtocol, 'tasks.send'>['about']>;

/** `label` is for people, and `preface` for the coder. */
function describePlace(record: TaskRecord, place: Place): { label: string; preface: string } {
  if ('line' in place) {
    const label = `${findChange(record, place.path).path}:${place.line}`;
    return { label, preface: `A comment on ${label}, as the file is now:` };
  }
  for (const { path, hunks } of record.patch?.changes ?? []) {
    const hunk = hunks.find(({ id }) => id === place.hunk);
    if (!hunk) continue;
    const label = `${path}:${hunk.newStart}-${hunk.newStart + Math.max(hunk.newLines - 1, 0)}`;
    return { label, preface: `Rewrite your change in ${label}, and leave the rest of your change as it is:` };
  }
  throw new ForgeError('INVALID_INPUT', `The change has no hunk "${place.hunk}".`, {
    detail: '"forgepilot show" lists its hunks.',
  });
}

export async function send(task: TaskChange, given: string, place?: Place): Promise<void> {
  const { row } = task;
  const text = given.trim();
  if (!text)
    throw new ForgeError('INVALID_INPUT', 'The message is empty.', {
      detail: 'Write what you want to tell the model.',
    });
  if (row.applied !== null)
    throw new ForgeError('INVALID_TASK_STATE', 'The task was applied just now.', { detail: 'Send the message again.' });
  const about = place && describePlace(await loadRecord(task.tables, row), place);
  const message = about ? `${about.preface}\n${text}` : text;
  if (row.status === 'clarifying') return answer(task, [message]);
  if (row.status === 'awaitingPlanApproval' || row.status === 'awaitingToolApproval') return reject(task, message);

  task.emit({ type: 'user-message', text, ...(about && { about: about.label }) });
  row.inbox.push(message);
  Object.assign(row.counters, renewedAllowance, { repairs: 0 });
  if (isRunning(row.status)) return;
  if (row.trial?.running) row.trial = null;
  task.moveTo(row.worktree && !row.carry ? 'executing' : row.resumeAt);
}

export async function startRecheck(task: TaskChange): Promise<void> {
  const record = await loadRecord(task.tables, task.row);
  requireCommands(record.project);
  task.row.trial = { choice: choiceKey(record), tree: null, running: true };
  task.emit({ type: 'recheck-started' });
  task.moveTo('validating');
}

export async function startUpdate(task: TaskChange): Promise<void> {
  const { row } = task;
  requireWritable(await getProject(task.tables, row.projectId));
  await saveCheckpoint(task, 'beforeUpdate');
  row.carry = { patchVersion: row.patchVersion, worktreeClosed: false };
  // The coder may have been stopped in the middle of its turn.
  if (row.status !== 'awaitingPatchApproval') row.inbox.push('Finish whatever is left of the plan.');
  Object.assign(row.counters, renewedAllowance, { repairs: 0 });
  task.moveTo('approved');
}
