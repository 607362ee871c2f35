import type { GroupAction, GroupStatus, MemberAction, MemberState } from '@shared/domain/group-rules';
import type { Landing } from '@shared/domain/landing';
import { isUnderWay } from '@shared/domain/landing-rules';
import { isRunning } from '@shared/domain/task-status';
import { type ErrorData, ForgeError, toErrorData } from '@shared/errors';
import { presentLanding } from '../landing/record';
import type { Tables } from '../store/store';
import { allowedActions } from '../tasks/allowed-actions';
import { choiceKey } from '../tasks/choice';
import { type Board, claimable, hasChange, isTrialDue, landable, type Slot, treesOf } from './board';

/** A board with what else decides how it stands. */
export interface Standing extends Board {
  /** The newest trial, if it is of the present results or has applied them. */
  landing: Landing | null;
  status: GroupStatus;
  error: ErrorData | null;
}

const some = (slots: Slot[], ...states: MemberState[]): boolean => slots.some(({ state }) => states.includes(state));
const hasNothingToApply = (slot: Slot): boolean =>
  slot.state === 'applied' || (!hasChange(slot) && (slot.state === 'done' || slot.record?.row.status === 'rolledBack'));

function failure(code: ErrorData['code'], message: string, detail: string): ErrorData {
  return toErrorData(new ForgeError(code, message, { detail, recoverable: true }));
}

function whyTeamFailed({ slots }: Board): ErrorData {
  const slot = slots.find(({ state }) => state === 'failed' || state === 'dropped');
  if (!slot) return failure('INVALID_TASK_STATE', 'No part has changed a file.', 'Retry or steer a part.');
  const name = `Part ${slot.part.number}`;
  if (slot.state === 'dropped') return failure('CANCELLED', `${name} was cancelled or discarded.`, 'Retry it.');
  const cause = slot.record?.row.status === 'failed' && slot.record.row.error;
  if (cause) return { ...cause, message: `${name} failed. ${cause.message}` };
  const detail = 'Steer it, retry it, or accept it if only a later part can make them pass.';
  return failure('PATCH_VALIDATION_FAILED', `The checks of ${name.toLowerCase()} fail.`, detail);
}

function whyAttemptsFailed({ slots }: Board): ErrorData {
  const cause = slots.find(({ state }) => state === 'failed')?.record?.row.error;
  const message = 'No attempt has finished with a change.';
  return cause
    ? { ...cause, message: `${message} ${cause.message}` }
    : failure('INVALID_TASK_STATE', message, 'Retry or steer one.');
}

function statusOf(board: Board, landing: Landing | null, isDriven: boolean): GroupStatus {
  const { row, slots } = board;
  if (landing && isUnderWay(landing)) return 'landing';
  const isWhole = row.kind === 'attempts' || landing?.status === 'applied' || slots.every(hasNothingToApply);
  if (some(slots, 'applied') && isWhole) return 'applied';
  if (some(slots, 'running')) return 'running';
  const wasUndone = landing?.status === 'applied' || (row.kind === 'attempts' && !some(slots, 'done', 'waiting'));
  if (wasUndone && slots.some(({ record }) => record?.row.applied)) return 'rolledBack';
  if (row.stopped === 'cancelled') return 'cancelled';
  if (row.error) return 'failed';
  if (isDriven && claimable(board).length > 0) return 'running';
  if (isDriven && isTrialDue(board)) return 'landing';
  if (some(slots, 'asking')) return 'asking';
  const wasInterrupted = slots.some(({ record }) => record?.row.status === 'interrupted');
  if (wasInterrupted || claimable(board).length > 0 || isTrialDue(board)) return 'interrupted';
  if (landing?.status === 'interrupted') return 'interrupted';
  if (row.stopped === 'paused' || some(slots, 'stopped')) return 'paused';
  if (row.kind === 'attempts')
    return slots.some((slot) => slot.state === 'done' && hasChange(slot)) ? 'ready' : 'failed';
  return landable(board).length > 0 && landing?.status !== 'failed' ? 'ready' : 'failed';
}

function errorOf(board: Board, landing: Landing | null, status: GroupStatus): ErrorData | null {
  if (status === 'interrupted')
    return failure('PROCESS_EXITED', 'ForgePilot stopped while this was running.', 'All work is kept. Resume it.');
  if (status === 'ready' && landing?.status === 'ready') return landing.error;
  if (status !== 'failed') return null;
  return board.row.error ?? landing?.error ?? (board.row.kind === 'team' ? whyTeamFailed : whyAttemptsFailed)(board);
}

/** `isDriven` says whether this broker knows in whose name the group goes on. */
export async function standingOf(tables: Tables, board: Board, isDriven: boolean): Promise<Standing> {
  const { trial } = board.row;
  const row = trial && (await tables.landings.first({ id: trial.landingId }));
  const speaks = row && (row.status === 'applied' || isUnderWay(row) || trial.trees === treesOf(landable(board)));
  const landing = speaks ? await presentLanding(tables, row) : null;
  const status = statusOf(board, landing, isDriven);
  return { ...board, landing, status, error: errorOf(board, landing, status) };
}

export function canResume({ record }: Slot): boolean {
  return record !== null && allowedActions(record, 'admin').includes('resume');
}

export function canDiscard({ record, state }: Slot): boolean {
  return record !== null && state !== 'applied' && record.row.status !== 'rolledBack';
}

const isOpen = ({ row, status }: Standing): boolean =>
  row.stopped !== 'cancelled' && status !== 'applied' && status !== 'rolledBack';

export const groupAllows: Record<GroupAction, (standing: Standing) => boolean> = {
  post: (standing) => standing.row.kind === 'team' && isOpen(standing),
  pause: ({ status, slots }) => status === 'running' || status === 'landing' || some(slots, 'running'),
  resume: (standing) => {
    const { row, status, slots } = standing;
    return isOpen(standing) && (status === 'interrupted' || Boolean(row.stopped ?? row.error) || slots.some(canResume));
  },
  land: (standing) => isOpen(standing) && standing.status !== 'landing' && landable(standing).length > 0,
  undo: ({ status, slots }) => status !== 'landing' && some(slots, 'applied'),
  cancel: (standing) =>
    standing.row.stopped !== 'cancelled' && (isOpen(standing) || some(standing.slots, 'running', 'asking')),
  discard: ({ status, slots }) => status !== 'landing' && slots.some(canDiscard),
};

export const memberAllows: Record<MemberAction, (slot: Slot, standing: Standing) => boolean> = {
  retry: ({ record, state }, standing) =>
    isOpen(standing) &&
    standing.status !== 'landing' &&
    record !== null &&
    !isRunning(record.row.status) &&
    state !== 'applied',
  accept: ({ record, state }, standing) =>
    isOpen(standing) && state === 'failed' && record?.row.status === 'awaitingPatchApproval',
  pick: (slot, { row, slots }) =>
    row.kind === 'attempts' &&
    !some(slots, 'applied') &&
    slot.record !== null &&
    hasChange(slot) &&
    allowedActions(slot.record, 'admin').includes('apply'),
};

/** Whether a part that it built on has another task, or another change, by now. */
export function isOutdated({ record, state }: Slot, { slots }: Board): boolean {
  if (state === 'applied' || state === 'dropped') return false;
  const present = new Map(slots.flatMap((slot) => (slot.record ? [[slot.record.row.id, choiceKey(slot.record)]] : [])));
  return (
    record?.row.options.startsFrom?.predecessors.some(({ taskId, choice }) => present.get(taskId) !== choice) ?? false
  );
}
