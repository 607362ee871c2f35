import { isSettled } from '@shared/domain/task-status';
import { ForgeError } from '@shared/errors';
import type { TaskRow } from '../store/rows';
import type { Tables } from '../store/store';
import { hasChange, isClaimed, loadBoard, predecessorsOf, slotNumbered } from './board';

/**
 * A part of a team was written and checked on top of its predecessors, so it meets the user's files only with or after
 * them. Discarding one is the user's word to go without it. `alongside` are the ids of the tasks that land with it.
 */
export async function requirePredecessors(
  tables: Tables,
  { options }: TaskRow,
  alongside: string[] = [],
): Promise<void> {
  const { group } = options;
  if (group?.kind !== 'team' || group.number === null) return;
  const board = await loadBoard(tables, group.id);
  const missing = predecessorsOf(board.slots, slotNumbered(board, group.number).part)
    .filter(isClaimed)
    .filter(hasChange)
    .find(({ record: { row } }) => !isSettled(row.status) && !alongside.includes(row.id));
  if (!missing) return;
  throw new ForgeError(
    'INVALID_TASK_STATE',
    `Part ${group.number} builds on part ${missing.part.number}, which is not applied.`,
    {
      detail: 'Land the whole team, or first apply or discard that part.',
      recoverable: true,
      context: { groupId: group.id, taskId: missing.record.row.id },
    },
  );
}
