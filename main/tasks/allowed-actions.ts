import { canMove, isEnded, isRunning, type TaskAction, taskActions, type TaskStatus } from '@shared/domain/task-status';
import { modeEdits, type UserRole } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import type { PatchRow, TaskRow } from '../store/rows';
import { rejectsEverything } from './choice';
import type { TaskRecord } from './record';

const stoppedShort: TaskStatus[] = ['paused', 'interrupted', 'failed', 'cancelled'];
const isStopped = ({ status }: TaskRow): boolean => status === 'awaitingPatchApproval' || stoppedShort.includes(status);
/** What a task has done is never locked in by the way that it stopped. */
const holdsChange = (row: TaskRow, patch: PatchRow | null): boolean =>
  isStopped(row) && row.planApproved && Boolean(patch?.changes.length);
const offersChange = (row: TaskRow, patch: PatchRow | null): boolean =>
  row.status === 'awaitingPatchApproval' && holdsChange(row, patch);
/** Its patch then lacks the files that conflicted, and the coder has not yet been told to redo them. */
const isHalfUpdated = ({ carry, patchVersion }: TaskRow): boolean =>
  carry !== null && carry.patchVersion !== patchVersion;
const decides = ({ status }: TaskRow): boolean =>
  status === 'awaitingPlanApproval' || status === 'awaitingToolApproval';
const isResumable = ({ status, error }: TaskRow): boolean =>
  status === 'paused' || status === 'interrupted' || (status === 'failed' && error?.recoverable === true);

const stateAllows: Record<TaskAction, (row: TaskRow, patch: PatchRow | null) => boolean> = {
  approve: decides,
  reject: decides,
  answer: ({ status }) => status === 'clarifying',
  send: (row) =>
    row.mode !== 'review' &&
    !row.options.checksOnly &&
    // It has handed its plan to a group.
    row.options.group?.number !== null &&
    row.writing === null &&
    row.rewinding === null &&
    (!isEnded(row.status) || isResumable(row) || row.status === 'completed'),
  pause: ({ status }) => isRunning(status),
  resume: (row) => isResumable(row) && row.rewinding === null,
  cancel: ({ status }) => canMove(status, 'cancelled'),
  apply: (row, patch) => row.status === 'awaitingPatchApproval' || (holdsChange(row, patch) && !isHalfUpdated(row)),
  rollback: ({ status, applied }) => (status === 'completed' ? applied !== null : canMove(status, 'rolledBack')),
  choose: (row, patch) => holdsChange(row, patch) && row.carry === null,
  recheck: (row, patch) =>
    offersChange(row, patch) && row.options.checks.length > 0 && !rejectsEverything({ row, patch }),
  restore: (row, patch) => offersChange(row, patch) && row.worktree !== null,
  update: (row, patch) => holdsChange(row, patch) && row.status !== 'cancelled' && row.carry === null,
  rewind: (row, patch) =>
    isStopped(row) && row.status !== 'cancelled' && row.worktree !== null && patch !== null && row.carry === null,
  reapply: ({ status, applied }) => status === 'rolledBack' && Boolean(applied?.length),
  commit: (row, patch) => holdsChange(row, patch) && row.carry === null && !rejectsEverything({ row, patch }),
};

/** These work on a change that is apart from the user's files. */
const needsWorktree: TaskAction[] = ['choose', 'recheck', 'update', 'rewind', 'commit'];

function roleAllows(role: UserRole, action: TaskAction, row: TaskRow): boolean {
  return role !== 'viewer' || (!modeEdits(row.mode) && !row.planApproved && action !== 'approve');
}

export function allowedActions({ row, patch }: TaskRecord, role: UserRole): TaskAction[] {
  return taskActions
    .filter((action) => !row.options.inPlace || !needsWorktree.includes(action))
    .filter((action) => stateAllows[action](row, patch) && roleAllows(role, action, row));
}

export function refuseViewer(role: UserRole, deed: string): void {
  if (role !== 'viewer') return;
  throw new ForgeError('TOOL_NOT_ALLOWED', `A viewer cannot ${deed}.`, { detail: 'Ask someone with another role.' });
}

/** `seen` is the sequence of the task as the user saw it, where their decision is about something that it showed. */
export function requireAction(record: TaskRecord, role: UserRole, action: TaskAction, seen?: number): void {
  const { row } = record;
  if (!roleAllows(role, action, row)) refuseViewer(role, `use "${action}" on this task`);
  const actions = allowedActions(record, role);
  const context = { taskId: row.id, status: row.status, actions };
  if (!actions.includes(action)) {
    throw new ForgeError('INVALID_TASK_STATE', `"${action}" does not apply to this task, which is ${row.status}.`, {
      detail: actions.length > 0 ? `What you can do now: ${actions.join(', ')}.` : 'It has ended. Start a new task.',
      context,
    });
  }
  const { unchanged } = row.counters;
  const oldest = unchanged?.to === row.sequence ? unchanged.from : row.sequence;
  if (seen !== undefined && (seen < oldest || seen > row.sequence)) {
    throw new ForgeError('INVALID_TASK_STATE', 'The task has changed since you looked at it.', {
      detail: 'Look at it again, then decide.',
      recoverable: true,
      context,
    });
  }
}
