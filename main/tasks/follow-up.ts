import type { BrokerProtocol } from '@shared/api';
import type { Caller } from '@shared/domain/caller';
import { formatCommand } from '@shared/domain/command-line';
import type { PlanStep } from '@shared/domain/plan';
import type { Params } from '@shared/rpc/peer';
import { describeCriteria } from '../conversation/pursuit';
import { conversationOf } from '../conversation/threads';
import type { TaskProgress } from '../modes/options';
import type { TaskRow } from '../store/rows';
import { exclusionsOf } from './choice';
import type { TaskServices } from './context';
import { createTask } from './create';
import type { TaskRef } from './ledger';
import type { TaskRecord } from './record';
import type { TaskChange } from './task-change';

export type FollowUpInputs = Pick<
  Params<BrokerProtocol, 'tasks.send'>,
  'attachments' | 'references' | 'strictMentions' | 'criteria' | 'untilMet'
>;

/** No planner is asked, so the steps are the request itself and then the checks. */
function firstProgress({ title, options }: TaskRow): TaskProgress {
  const checks = options.checks.map(formatCommand).join(', ');
  const ownSteps: PlanStep[] = [{ title, kind: 'edit', expectedFiles: [], expectedCommands: [] }];
  if (checks) ownSteps.push({ title: checks, kind: 'test', expectedFiles: [], expectedCommands: [] });
  return { ownSteps, steps: [{ step: 1, title, state: 'running', missing: [] }] };
}

async function inherit(task: TaskChange, earlier: TaskRecord): Promise<void> {
  const { row, tables } = task;
  const { id: taskId, coderThread: thread } = earlier.row;
  for (const message of await tables.messages.find({ taskId, thread })) {
    await tables.messages.insert({ ...message, taskId: row.id, thread: row.coderThread });
  }
  // So that no new call gets the id of one in the inherited conversation.
  for (const call of await tables.toolCalls.find({ taskId }))
    await tables.toolCalls.insert({ ...call, taskId: row.id, state: 'finished' });
  await task.answerOpenCalls(row.coderThread);

  if (earlier.plan) {
    const plan = { version: ++row.planVersion, content: earlier.plan.content, grant: earlier.plan.grant };
    await tables.plans.insert({ ...plan, taskId: row.id, createdAt: task.time });
    task.emit({ type: 'plan-required', plan });
    task.emit({ type: 'plan-approved', planVersion: plan.version, inAdvance: true });
  }
  Object.assign(row, { planApproved: true, resumeAt: 'approved', progress: firstProgress(row) });
  const added = row.options.attachments?.slice(earlier.row.options.attachments?.length) ?? [];
  for (const attachment of added) attachment.sequence = 1;
  row.options.unsent = added.map(({ artifact }) => artifact);
  const { files, hunks } = exclusionsOf(earlier);
  const applied = files.length + hunks.length > 0 ? 'part of your change' : 'your change';
  row.inbox.push(
    `I have applied ${applied}. You now work on my present files, so read a file again before you edit it.`,
    row.goal,
  );
  if (row.options.criteria?.length) row.inbox.push(describeCriteria(row.options.criteria));
}

/**
 * Goes on from an applied task in a new one, which has its conversation and its approved plan. Each change thus has a
 * journal of its own, and either can be rolled back without the other.
 */
export function createFollowUp(
  services: TaskServices,
  caller: Caller,
  earlier: TaskRecord,
  goal: string,
  inputs: FollowUpInputs,
): Promise<TaskRef> {
  const { id, projectId, mode, options } = earlier.row;
  const request = {
    projectId,
    goal,
    ...inputs,
    conversation: conversationOf(earlier.row),
    mode: mode === 'plan' ? 'execute' : mode,
    approval: options.approval,
    profile: options.profile,
    checks: options.checks.map(formatCommand),
  } as const;
  return createTask(services, caller, request, {
    continues: id,
    attachmentsOf: earlier.row,
    prepare: (task) => inherit(task, earlier),
  });
}
