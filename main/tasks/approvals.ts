import type { BrokerProtocol } from '@shared/api';
import { ProjectAccess } from '@shared/domain/access';
import { rulesFor } from '@shared/domain/approvals';
import { isSamePermit, withPermits } from '@shared/domain/permit';
import type { ToolRequest } from '@shared/domain/task';
import type { ApprovalScope } from '@shared/domain/vocabulary';
import { ForgeError, toErrorData } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import { changeProject, getProject } from '../projects/projects';
import { ENGINE_CHECKS } from '../tools/approval-request';
import { failure, finishCall, getCall, startCall } from '../tools/call-log';
import { findProblems } from '../validation';
import { describeEdits } from './plan-editing';
import { loadRecord } from './record';
import type { TaskChange } from './task-change';
import { requireWritable } from './user-files';

// A person's answer to a plan or a call. Each runs in one transaction, after `requireAction`, and leaves the task running.

type Approval = Pick<Params<BrokerProtocol, 'tasks.approve'>, 'base' | 'allow' | 'scope'>;

/** Takes on the base and the ticked high-risk actions that come with a plan's approval. */
export async function acceptPlanTerms(task: TaskChange, { base, allow = [] }: Approval): Promise<void> {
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
}

async function approvePlan(task: TaskChange, approval: Approval): Promise<void> {
  await acceptPlanTerms(task, approval);
  task.approvePlan({ inAdvance: false });
}

async function saveRules({ row, tables }: TaskChange, request: ToolRequest): Promise<void> {
  const rules = rulesFor(request);
  const { access: saved } = await getProject(tables, row.projectId);
  const access = { ...saved, rules: withPermits(saved.rules, rules) };
  const never = request.mcp ? 'the tool is set to ask every time' : 'changed scripts are approved in their own task';
  const problem = rules.length > 0 ? findProblems(ProjectAccess, access) : never;
  if (problem) {
    throw new ForgeError('INVALID_INPUT', `This cannot be saved as a project rule: ${problem}.`, {
      detail: 'Approve it once, or for this task.',
    });
  }
  await changeProject(tables, row.projectId, { access });
}

async function approveCall(task: TaskChange, request: ToolRequest, scope: ApprovalScope): Promise<void> {
  const { row, tables } = task;
  const { callId, permits } = request;
  // Having read the changed scripts holds for the rest of the task, whatever the scope.
  const lasting = permits.filter(({ action }) => scope === 'task' || action === 'scripts');
  row.permits = withPermits(row.permits, lasting);
  if (scope === 'project') await saveRules(task, request);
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
  const { allow = [], scope = 'once' } = approval;
  const isCall = waitingFor?.kind === 'tool';
  if (isCall ? allow.length > 0 : scope !== 'once') {
    const cause = isCall ? 'a call, and "allow" is for a plan' : 'its plan, and "scope" is for a call';
    throw new ForgeError('INVALID_INPUT', `The task waits for the approval of ${cause}.`, {
      detail: 'Look at what it waits for, then decide.',
    });
  }
  return isCall ? approveCall(task, waitingFor, scope) : approvePlan(task, approval);
}

async function rejectPlan(task: TaskChange, feedback: string): Promise<void> {
  task.emit({ type: 'plan-rejected', planVersion: task.row.planVersion, feedback });
  const reason = feedback ? `Their feedback:\n${feedback}` : 'They gave no reason.';
  const parts = [`The user did not approve the plan. ${reason}`, ...(await describeEdits(task)), 'Submit a new plan.'];
  task.row.inbox.push(parts.join('\n\n'));
  task.moveTo('analyzing');
}

function rejectChecks(task: TaskChange, message: string): void {
  // A recheck that stayed marked as running would take the place of the task's next checks, and of their repairs.
  if (task.row.trial?.running) task.row.trial = null;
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
  else await rejectPlan(task, message.trim());
}
