import { failedOnlyAsBefore } from '@shared/domain/check-wording';
import type { MemberState } from '@shared/domain/group-rules';
import { isRunning } from '@shared/domain/task-status';
import { ForgeError } from '@shared/errors';
import { passesGate } from '../checks/present';
import type { Tables } from '../store/store';
import { beginningWith } from '../store/table';
import { choiceKey, exclusionsOf, rejectsEverything } from '../tasks/choice';
import { loadRecord, type TaskRecord } from '../tasks/record';
import type { GroupRow, PartRow } from './tables';

export interface Slot {
  part: PartRow;
  /** The task that has claimed the part. */
  record: TaskRecord | null;
  state: MemberState;
}

export type Claimed = Slot & { record: TaskRecord };

/** A group and how its members stand. Nothing of that is stored: it follows from their tasks. */
export interface Board {
  row: GroupRow;
  slots: Slot[];
}

/** Finds a group by any unique prefix of its id. */
export async function findGroup({ groups }: Tables, prefix: string): Promise<GroupRow> {
  const [row, other] = await groups.find({ id: beginningWith(prefix) }, { take: 2 });
  if (row && !other) return row;
  const message = row ? `Several groups begin with "${prefix}".` : `There is no team or set of attempts "${prefix}".`;
  throw new ForgeError('INVALID_INPUT', message, { detail: '"forgepilot team list" and "best-of list" list them.' });
}

function stateOfTask(part: PartRow, record: TaskRecord, { kind }: GroupRow): MemberState {
  const { status } = record.row;
  if (isRunning(status)) return 'running';
  if (status === 'completed') return 'applied';
  if (status === 'failed') return 'failed';
  if (status === 'paused' || status === 'interrupted') return 'stopped';
  if (status === 'cancelled' || status === 'rolledBack') return 'dropped';
  if (status !== 'awaitingPatchApproval') return 'asking';
  if (kind === 'attempts' || part.acceptedChoice === choiceKey(record)) return 'done';
  // What failed before the part began may be for a later one to mend. The landing does not let it pass.
  return record.checks.every((check) => check.stale || check.passed || failedOnlyAsBefore(check)) ? 'done' : 'failed';
}

export const isFinished = ({ state }: Slot): boolean => state === 'done' || state === 'applied';
export const isClaimed = (slot: Slot): slot is Claimed => slot.record !== null;
export const hasChange = ({ record }: Slot): boolean =>
  record !== null && Boolean(record.patch?.changes.length) && !rejectsEverything(record);

/** Whether it lets the team be applied without a person's word. A part that was to write files and wrote none does not. */
export function needsNoLook(slot: Claimed): boolean {
  const { part, record } = slot;
  if (!hasChange(slot)) return part.grant.files.length === 0;
  const { files, hunks } = exclusionsOf(record);
  const isUntouched =
    files.length + hunks.length === 0 && !record.patch?.changes.some(({ editedByHand }) => editedByHand);
  return isUntouched && passesGate(record);
}

export async function loadBoard(tables: Tables, groupId: string): Promise<Board> {
  const row = await findGroup(tables, groupId);
  const slots: Slot[] = [];
  for (const part of await tables.groupParts.find({ groupId: row.id }, { order: { number: 'ASC' } })) {
    const task = part.taskId === null ? null : await tables.tasks.first({ id: part.taskId });
    const record = task && (await loadRecord(tables, task));
    const isHeld = predecessorsOf(slots, part).some(({ state }) => state === 'failed' || state === 'dropped');
    const unclaimed = row.stopped === 'cancelled' ? 'dropped' : isHeld ? 'held' : 'waiting';
    slots.push({ part, record, state: record ? stateOfTask(part, record, row) : unclaimed });
  }
  return { row, slots };
}

/** All that a part builds on, directly or not, in the order of the plan. */
export function predecessorsOf(slots: Slot[], { after }: PartRow): Slot[] {
  const needed = new Set(after.map(({ part }) => part));
  for (const { part } of slots.toReversed()) {
    if (needed.has(part.number)) for (const earlier of part.after) needed.add(earlier.part);
  }
  return slots.filter(({ part }) => needed.has(part.number));
}

/** The parts that may be claimed now. A member keeps its worker while it waits for a person. */
export function claimable({ row, slots }: Board): Slot[] {
  if (row.stopped || row.error) return [];
  // Once an attempt is picked, another would be paid for in vain.
  if (row.kind === 'attempts' && slots.some(({ state }) => state === 'applied')) return [];
  const busy = slots.filter(({ state }) => state === 'running' || state === 'asking' || state === 'stopped');
  return slots
    .filter(({ part, record }) => record === null && predecessorsOf(slots, part).every(isFinished))
    .slice(0, Math.max(row.workers - busy.length, 0));
}

/** The parts that a landing would take; none until every part is finished. */
export function landable({ row, slots }: Board): Claimed[] {
  if (row.kind !== 'team' || !slots.every(isFinished)) return [];
  return slots.filter(isClaimed).filter((slot) => slot.state === 'done' && hasChange(slot));
}

export function treesOf(slots: Claimed[]): string {
  return slots.map(({ record }) => `${record.row.id}:${record.patch?.tree}`).join();
}

/** Each set of results gets one trial unasked. */
export function isTrialDue(board: Board): boolean {
  const { stopped, error, trial } = board.row;
  const parts = landable(board);
  return !stopped && !error && parts.length > 0 && trial?.trees !== treesOf(parts);
}

export function slotNumbered({ row, slots }: Board, number: number): Slot {
  const slot = slots[number - 1];
  if (slot) return slot;
  throw new ForgeError('INVALID_INPUT', `There is no ${row.kind === 'team' ? 'part' : 'attempt'} ${number}.`, {
    detail: `They are numbered from 1 to ${slots.length}.`,
  });
}
