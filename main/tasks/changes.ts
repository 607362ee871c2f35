import { existsSync } from 'node:fs';
import type { Change } from '@shared/domain/changes';
import { editingTools } from '@shared/tools/editing';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { annotate } from './annotations';
import { warnOfLapsedRejections } from './choice';
import { execScope, type TaskContext } from './context';
import { findNeighbours, warnOfOverlaps } from './overlaps';
import type { TaskChange } from './task-change';

export function announceChanges(task: TaskChange, changes: Change[]): void {
  const total = (field: 'additions' | 'deletions'): number => changes.reduce((sum, change) => sum + change[field], 0);
  task.emit({
    type: 'changes-updated',
    files: changes.length,
    additions: total('additions'),
    deletions: total('deletions'),
  });
}

/** Records the task's files as they are now, as a new patch if they have changed. Returns their tree. */
export async function recordChanges(context: TaskContext, { byHand = false } = {}): Promise<string> {
  const { ledger, ref, exec } = context;
  const record = await ledger.read(ref);
  const source = record.row.options.reviewed ? 'reviewedChange' : 'snapshot';
  const snapshot = await onceMoreIfWorkerDies(() => exec.call(source, { scope: execScope(context, record) }));
  const { tree, baseTree } = snapshot;
  if (tree === record.patch?.tree && baseTree === record.patch.baseTree) return tree;

  await ledger.change(ref, async (task) => {
    const { patches } = task.tables;
    const changes = await annotate(task.tables, record, snapshot.changes, byHand);
    // After a rewind the present patch is not the newest.
    const version = ((await patches.first({ taskId: ref.id }, { version: 'DESC' }))?.version ?? 0) + 1;
    await patches.insert({ taskId: ref.id, version, tree, baseTree, changes, review: null, createdAt: task.time });
    task.row.patchVersion = version;
    announceChanges(task, changes);
    if (!task.row.carry) warnOfLapsedRejections(task, record.patch?.changes ?? [], changes);
    if (task.row.worktree) await warnOfOverlaps(task, changes, record.patch?.changes ?? []);
  });
  return tree;
}

/** For a task that is not running: whatever differs now is the user's doing. Returns whether anything does. */
export async function recordHandEdits(context: TaskContext): Promise<boolean> {
  const { row, patch } = await context.ledger.read(context.ref);
  // The change itself is pinned in git, so it is still of use if its worktree has been deleted.
  if (!row.worktree || !existsSync(row.worktree.root)) return false;
  return (await recordChanges(context, { byHand: true })) !== patch?.tree;
}

/**
 * Comes before a task stops short, so that whoever looks at it sees the work so far. A failure must not hide why the
 * task stops, and loses nothing: the worktree stays.
 */
export async function recordWorkSoFar(context: TaskContext): Promise<void> {
  try {
    if ((await context.ledger.row(context.ref)).worktree) await recordChanges(context);
  } catch (error) {
    context.log.failure({ module: 'tasks', operation: 'snapshot', task: context.ref.id }, error);
  }
}

/** A snapshot of a large repository is too slow for every round. */
const ROUNDS_BETWEEN_LOOKS = 10;

/** Between a coder's rounds: now and then for the limits on size, and after each edit that another task's could meet. */
export async function recordWorkIfDue(context: TaskContext): Promise<void> {
  const { store, ledger, ref } = context;
  const row = await ledger.row(ref);
  const isDue =
    row.counters.rounds % ROUNDS_BETWEEN_LOOKS === ROUNDS_BETWEEN_LOOKS - 1 ||
    (await store.transact(ref.tenant, async (tables) => {
      const last = await tables.toolCalls.first({ taskId: ref.id }, { finishedAt: 'DESC' });
      return last !== null && Object.hasOwn(editingTools, last.name) && (await findNeighbours(tables, row)).length > 0;
    }));
  if (isDue) await recordWorkSoFar(context);
}
