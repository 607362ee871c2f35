import type { Caller } from '@shared/domain/caller';
import { formatCommand } from '@shared/domain/command-line';
import { isSamePermit, withPermits } from '@shared/domain/permit';
import { ForgeError } from '@shared/errors';
import { IsNull } from 'typeorm';
import type { TaskRow } from '../store/rows';
import type { Tables } from '../store/store';
import { choiceKey, selectionOf } from '../tasks/choice';
import type { TaskServices } from '../tasks/context';
import { createTask } from '../tasks/create';
import type { TaskRef } from '../tasks/ledger';
import type { TaskChange } from '../tasks/task-change';
import { manifestsOf } from '../tools/package-scripts';
import { type Board, type Claimed, claimable, hasChange, isClaimed, loadBoard, predecessorsOf } from './board';
import type { PartRow, Predecessor } from './tables';

const lostClaim = new ForgeError('INVALID_TASK_STATE', 'The part is not free to be claimed.');

/** Returns whether the part is now this task's. The condition is in the statement, so it holds whatever was read before. */
async function claimPart({ groupParts }: Tables, { groupId, number }: PartRow, taskId: string): Promise<boolean> {
  await groupParts.update({ groupId, number, taskId: IsNull() }, { taskId });
  return (await groupParts.count({ groupId, number, taskId })) === 1;
}

function resultOf(slot: Claimed): Predecessor {
  const { record } = slot;
  const { row, patch } = record;
  const change =
    patch && hasChange(slot) ? { baseTree: patch.baseTree, tree: patch.tree, ...selectionOf(record) } : null;
  return { taskId: row.id, choice: choiceKey(record), change, manifests: manifestsOf(record) };
}

/** Runs in the transaction that creates the task, so a claim that is lost leaves no task behind. */
async function takeUp(task: TaskChange, holder: TaskRow, part: PartRow): Promise<void> {
  const { row, tables } = task;
  const board = await loadBoard(tables, part.groupId);
  const isFree = claimable(board).some((slot) => slot.part.number === part.number);
  if (!isFree || !(await claimPart(tables, part, row.id))) throw lostClaim;

  const { id, kind, base } = board.row;
  const { number, content, grant, profile } = part;
  const earlier = predecessorsOf(board.slots, part).filter(isClaimed);
  row.options = {
    ...holder.options,
    profile: row.options.profile,
    approvePlan: false,
    apply: false,
    inPlace: false,
    // A part of a team cannot meet the criteria of the whole.
    pursuit: kind === 'team' ? undefined : holder.options.pursuit,
    group: { id, kind, number },
    startsFrom: { base, predecessors: earlier.map(resultOf) },
  };
  // With it comes the server that the user chose, so that the code is not sent to another without a word.
  if (profile === null) row.model = holder.model;
  const ticked = holder.permits.filter((permit) => grant.highRisk.some((listed) => isSamePermit(listed, permit)));
  // Changed scripts that the user has read for an earlier part are not asked about again.
  const read = earlier.flatMap(({ record }) => record.row.permits.filter(({ action }) => action === 'scripts'));
  row.permits = withPermits(ticked, read);
  Object.assign(row, { planApproved: true, resumeAt: 'approved' });
  const plan = { version: ++row.planVersion, content, grant };
  await tables.plans.insert({ ...plan, taskId: row.id, createdAt: task.time });
  task.emit({ type: 'plan-required', plan });
  task.emit({ type: 'plan-approved', planVersion: plan.version, inAdvance: true });
}

/** Creates the task of a part, as `queued`. Returns null if the part is another's by now, or may no longer start. */
export async function createMember(
  services: TaskServices,
  caller: Caller,
  { row }: Board,
  part: PartRow,
): Promise<TaskRef | null> {
  const holder = await services.ledger.row({ tenant: caller.identity.tenant, id: row.planTaskId });
  const request = {
    projectId: row.projectId,
    goal: holder.goal,
    title: part.title,
    profile: part.profile ?? holder.options.profile,
    mode: holder.mode === 'plan' ? 'execute' : holder.mode,
    checks: holder.options.checks.map(formatCommand),
  } as const;
  return createTask(services, caller, request, {
    attachmentsOf: holder,
    prepare: (task) => takeUp(task, holder, part),
  }).catch((error: unknown) => {
    if (error === lostClaim) return null;
    throw error;
  });
}
