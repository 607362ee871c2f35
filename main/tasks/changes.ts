import type { Change } from '@shared/domain/changes';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { execScope, type TaskContext } from './context';

function total(changes: Change[], field: 'additions' | 'deletions'): number {
  return changes.reduce((sum, change) => sum + change[field], 0);
}

/** Records the task's files as they are now, as a new patch if they have changed. Returns their tree. */
export async function recordChanges(context: TaskContext): Promise<string> {
  const { ledger, ref, exec } = context;
  const record = await ledger.read(ref);
  const snapshot = await onceMoreIfWorkerDies(() => exec.call('snapshot', { scope: execScope(context, record) }));
  const { tree, baseTree, changes } = snapshot;
  if (tree === record.patch?.tree && baseTree === record.patch.baseTree) return tree;

  await ledger.change(ref, async (task) => {
    const version = ++task.row.patchVersion;
    await task.tables.patches.insert({
      taskId: ref.id,
      version,
      tree,
      baseTree,
      changes,
      review: null,
      createdAt: task.time,
    });
    const [additions, deletions] = [total(changes, 'additions'), total(changes, 'deletions')];
    task.emit({ type: 'changes-updated', files: changes.length, additions, deletions });
  });
  return tree;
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
