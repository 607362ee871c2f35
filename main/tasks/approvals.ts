import type { BrokerProtocol } from '@shared/api';
import { isSamePermit, withPermits } from '@shared/domain/permit';
import type { ToolRequest } from '@shared/domain/task';
import type { ApprovalScope } from '@shared/domain/vocabulary';
import { ForgeError, toErrorData } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import { changeProject, getProject } from '../projects/projects';
import { ENGINE_CHECKS } from '../tools/approval-request';
import { failure, finishCall, getCall, startCall } from '../tools/call-log';
import { loadRecord } from './record';
import type { TaskChange } from './task-change';
import { requireWritable } from './user-files';

// A person's answer to a plan or a call. Each runs in one transaction, after `requireAction`, and leaves the task running.

type Approval = Pick<Params<BrokerProtocol, 'tasks.approve'>, 'base' | 'allow' | 'scope'>;

async function approvePlan(task: TaskChange, { base, allow = [] }: Approval): Promise<void> {
  const { row } = task;
  const { project, plan } = await loadRecord(task.tables, row);
  requireWritable(project);
  const unknown = allow.find((permit) => !plan?.grant.highRisk.some((listed) => isSamePermit(listed, permit)));
  if (unknown) {
    throw new ForgeError('INVALID_INPUT', `"${unknown.subject}" is not among the plan's high-risk actions.`, {
      detail: 'Allow only what the plan lists. Anything else asks when it comes up.',
    });
  }
  row.permits = withPermits(row.permits, allow);
  if (base) row.options.base = base;
  if (base === 'head') row.options.inPlace = false;
  task.approvePlan({ inAdvance: false });
}

async function approveCall(task: TaskChange, { callId, permits }: ToolRequest, scope: ApprovalScope): Promise<void> {
  const { row, tables } = task;
  // Having read the changed scripts holds for the rest of the task, and means nothing to another.
  const actions = permits.filter(({ action }) => action !== 'scripts');
  row.permits = withPermits(
    row.permits,
    scope === 'task' ? permits : permits.filter((permit) => !actions.includes(permit)),
  );
  if (scope === 'project') {
    const { access } = await getProject(tables, row.projectId);
    await changeProject(tables, row.projectId, { access: { ...access, rules: withPermits(access.rules, actions) } });
  }
  const call = await tables.toolCalls.first({ taskId: row.id, id: callId });
  if (call)
    await tables.toolCalls.update(
      { taskId: row.id, id: callId },
      { decision: 'approved', permits: withPermits(call.permits, permits) },
    );
  task.emit({ type: 'approval-answered', callId, approved: true, message: '', scope });
  task.moveTo(row.resumeAt);
}

export function approve(task: TaskChange, approval: Approval): Promise<void> {
  const { waitingFor } = task.row;
  return waitingFor?.kind === 'tool'
    ? approveCall(task, waitingFor, approval.scope ?? 'once')
    : approvePlan(task, approval);
}

function rejectPlan(task: TaskChange, feedback: string): void {
  task.emit({ type: 'plan-rejected', planVersion: task.row.planVersion, feedback });
  const reason = feedback ? `Their feedback:\n${feedback}` : 'They gave no reason.';
  task.row.inbox.push(`The user did not approve the plan. ${reason}\n\nSubmit a new plan.`);
  task.moveTo('analyzing');
}

function rejectChecks(task: TaskChange, message: string): void {
  if (message) task.row.inbox.push(`I refused to run the checks with the package scripts that you changed: ${message}`);
  task.moveTo(message ? 'executing' : 'reviewing');
}

async function rejectCall(
  task: TaskChange,
  { callId, tool, subject, args }: ToolRequest,
  message: string,
): Promise<void> {
  task.emit({ type: 'approval-answered', callId, approved: false, message });
  if (tool === ENGINE_CHECKS) return rejectChecks(task, message);
  // As mail, it also holds back the commands that were to follow this call.
  if (message) task.row.inbox.push(`About the call that I refused: ${message}`);
  const detail = message ? `They said: ${message}` : 'Do not try it again; go on without it, or stop and say why.';
  await startCall(task, await getCall(task, callId), 'rejected', { subject, reason: String(args.reason ?? '') });
  await finishCall(
    task,
    callId,
    failure(toErrorData(new ForgeError('TOOL_NOT_ALLOWED', 'The user refused this call.', { detail }))),
  );
  task.moveTo(task.row.resumeAt);
}

export async function reject(task: TaskChange, message: string): Promise<void> {
  const { waitingFor } = task.row;
  if (waitingFor?.kind === 'tool') await rejectCall(task, waitingFor, message.trim());
  else rejectPlan(task, message.trim());
}
