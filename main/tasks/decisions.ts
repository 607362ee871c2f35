import type { BrokerProtocol } from '@shared/api';
import type { WaitingFor } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { ForgeError } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import { requirePredecessors } from '../groups/predecessors';
import { checkAnswers } from '../modes/answers';
import { getProject } from '../projects/projects';
import { finishCall } from '../tools/call-log';
import { reject } from './approvals';
import { describeAnswers } from './briefings';
import { saveCheckpoint } from './checkpoints';
import { choiceKey } from './choice';
import { renewAllowance } from './limits';
import { findChange, loadRecord, type TaskRecord } from './record';
import type { TaskChange } from './task-change';
import { requireCommands, requireWritable } from './user-files';

// What a person's word does to a task. Each runs in one transaction, after `requireAction`, and leaves the task running.

type Waiting<Kind> = Extract<WaitingFor, { kind: Kind }>;

async function recordAnswers(task: TaskChange, answers: string[]): Promise<void> {
  const { callId, questions } = task.row.waitingFor as Waiting<'answers'>;
  task.emit({ type: 'questions-answered', callId, answers });
  await finishCall(task, callId, { text: describeAnswers(questions, answers) });
  task.moveTo(task.row.resumeAt);
}

export async function answer(task: TaskChange, given: string[]): Promise<void> {
  const { questions } = task.row.waitingFor as Waiting<'answers'>;
  // Words beyond the last question belong to its answer: most likely the user left out the quotes.
  const last = questions.length - 1;
  const answers = [...given.slice(0, last), given.slice(last).join(' ')].map((text) => text.trim());
  await recordAnswers(task, await checkAnswers(await loadRecord(task.tables, task.row), questions, answers));
}

export async function resume(task: TaskChange): Promise<void> {
  await renewAllowance(task);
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
  if (row.status === 'clarifying') return recordAnswers(task, [message]);
  if (row.status === 'awaitingPlanApproval' || row.status === 'awaitingToolApproval') return reject(task, message);

  task.emit({ type: 'user-message', text, ...(about && { about: about.label }) });
  row.inbox.push(message);
  await renewAllowance(task);
  row.counters.repairs = 0;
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
  await requirePredecessors(task.tables, row);
  await saveCheckpoint(task, 'beforeUpdate');
  row.carry = { patchVersion: row.patchVersion, worktreeClosed: false };
  // The coder may have been stopped in the middle of its turn.
  if (row.status !== 'awaitingPatchApproval') row.inbox.push('Finish whatever is left of the plan.');
  await renewAllowance(task);
  row.counters.repairs = 0;
  task.moveTo('approved');
}
