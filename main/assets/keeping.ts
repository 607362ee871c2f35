import type { AssetKind, KeepReason } from '@shared/domain/asset-terms';
import { isEnded, isRunning } from '@shared/domain/task-status';
import { allowedActions } from '../tasks/allowed-actions';
import type { TaskRecord } from '../tasks/record';

/** What the model is given again, or a decision rests on, for as long as the task is open. */
const servesOpenTask = new Set<AssetKind>(['plan', 'answers', 'patch', 'tests', 'review', 'attachment']);

/** Why an asset of this kind cannot be deleted as the task stands. It goes by what anyone could still do with the task. */
export function keepReason(record: TaskRecord, kind: AssetKind): KeepReason | null {
  const { row } = record;
  if (kind === 'brokerLog') return 'shared';
  if (row.writing !== null || row.rewinding !== null) return 'recovery';
  if (isRunning(row.status)) return 'running';
  if (!servesOpenTask.has(kind)) return null;
  const actions = allowedActions(record, 'admin');
  if (actions.includes('apply')) return 'apply';
  if (!isEnded(row.status) || actions.includes('resume')) return 'resume';
  // The members of a group get their copies only when their turn comes.
  if (kind === 'attachment' && row.options.group?.number === null) return 'resume';
  if (kind !== 'patch') return null;
  if (actions.includes('reapply')) return 'reapply';
  return actions.includes('rollback') ? 'rollback' : null;
}
