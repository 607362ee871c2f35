import { randomUUID } from 'node:crypto';
import type { BrokerProtocol } from '@shared/api';
import type { Caller } from '@shared/domain/caller';
import { formatCommand } from '@shared/domain/command-line';
import type { Layout } from '@shared/domain/group';
import { DEFAULT_WORKERS, MIN_MEMBERS } from '@shared/domain/group-rules';
import type { PlanVersion } from '@shared/domain/plan';
import { ForgeError } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import { firstModelName } from '../models/first-model';
import { requireAction } from '../tasks/allowed-actions';
import { acceptPlanTerms } from '../tasks/approvals';
import { userRemarks } from '../tasks/briefings';
import { execScope, type TaskContext } from '../tasks/context';
import { loadRecord, type TaskRecord } from '../tasks/record';
import { requireCommands, requireWritable } from '../tasks/user-files';
import { type Share, splitPlan } from './split';
import type { GroupRow } from './tables';

export type Founding = Params<BrokerProtocol, 'groups.startTeam'> | Params<BrokerProtocol, 'groups.startAttempts'>;

function waitingPlan({ row, plan }: TaskRecord): PlanVersion {
  if (row.waitingFor?.kind === 'plan' && plan) return plan;
  throw new ForgeError('INVALID_TASK_STATE', `No plan waits for approval: the task is ${row.status}.`, {
    detail: 'A team, or a set of attempts, starts from a plan that is not yet approved.',
    context: { taskId: row.id, status: row.status },
  });
}

export function splitWaitingPlan(record: TaskRecord, layout?: Layout): Share[] {
  return splitPlan(waitingPlan(record), record.row.options.checks.map(formatCommand), layout);
}

function teamShares(record: TaskRecord, layout?: Layout): Share[] {
  // Without the checks no part would be verified, and the landing would be refused after all the work.
  if (record.row.options.checks.length > 0) requireCommands(record.project);
  const shares = splitWaitingPlan(record, layout);
  if (shares.length >= MIN_MEMBERS) return shares;
  throw new ForgeError('INVALID_INPUT', 'The plan makes only one part, so it needs no team.', {
    detail: 'Approve it as it is, or say which steps form each part.',
    context: { taskId: record.row.id },
  });
}

function attemptShares(record: TaskRecord, count: number): Share[] {
  const { content, grant } = waitingPlan(record);
  const steps = content.steps.map((_, index) => index + 1);
  return Array.from({ length: count }, (_, index) => {
    const title = `Attempt ${index + 1}: ${record.row.title}`;
    return { number: index + 1, title, steps, after: [], grant, content };
  });
}

/**
 * Approves a waiting plan for a new group, and completes the task that held it. The caller holds that task's turn.
 * Whatever can be known to be wrong is refused while the plan still waits.
 */
export async function foundGroup(context: TaskContext, caller: Caller, request: Founding): Promise<GroupRow> {
  const { ledger, store, exec, ref } = context;
  const record = await ledger.read(ref);
  const { row, project } = record;
  const profiles = 'profiles' in request ? request.profiles : null;
  const { parts: layout, apply = false } = 'profiles' in request ? {} : request;
  waitingPlan(record);
  requireAction(record, caller.identity.role, 'approve', request.seen);
  requireWritable(project);
  const shares = profiles ? attemptShares(record, profiles.length) : teamShares(record, layout);
  for (const profile of new Set(profiles)) if (profile !== null) await firstModelName(store, caller, profile);

  const group: GroupRow = {
    id: randomUUID(),
    kind: profiles ? 'attempts' : 'team',
    projectId: project.id,
    planTaskId: row.id,
    title: row.title,
    remarks: await userRemarks(context),
    base: await exec.call('pinBase', { scope: execScope(context, record), base: request.base ?? row.options.base }),
    workers: Math.min(request.workers ?? profiles?.length ?? DEFAULT_WORKERS, shares.length),
    apply,
    stopped: null,
    trial: null,
    error: null,
    createdAt: new Date().toISOString(),
  };
  await ledger.change(ref, async (task) => {
    const { tables } = task;
    requireAction(await loadRecord(tables, task.row), caller.identity.role, 'approve', row.sequence);
    await acceptPlanTerms(task, request);
    await tables.groups.insert(group);
    for (const [index, share] of shares.entries()) {
      const unclaimed = { taskId: null, acceptedChoice: null, formerTaskIds: [] };
      await tables.groupParts.insert({ ...share, groupId: group.id, profile: profiles?.[index] ?? null, ...unclaimed });
    }
    const heirs = profiles ? `${shares.length} attempts` : `a team of ${shares.length} parts`;
    task.row.summary = `The plan went to ${heirs} (${group.id.slice(0, 8)}). This task changes nothing itself.`;
    task.row.options = { ...task.row.options, inPlace: false, group: { id: group.id, kind: group.kind, number: null } };
    task.emit({ type: 'plan-approved', planVersion: task.row.planVersion, inAdvance: false });
    task.complete();
  });
  return group;
}
