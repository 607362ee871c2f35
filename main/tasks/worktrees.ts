import type { TaskBase } from '@shared/domain/vocabulary';
import type { ExecScope, Worktree } from '@shared/workers/exec';
import type { TaskContext, TaskRun } from './context';

/** Makes a worktree that is ready to test. Safe to repeat after being cut short. */
export function openWorktree(
  run: TaskRun,
  scope: ExecScope,
  base: TaskBase,
): Promise<{ worktree: Worktree; warnings: string[] }> {
  return run.exec.call('createWorktree', { scope, base });
}

/** Returns whether it is gone. One that cannot be removed only wastes space, so its task goes on all the same. */
export async function closeWorktree({ supervisor, log, ref }: TaskContext, scope: ExecScope): Promise<boolean> {
  try {
    await supervisor.exec(null).call('removeWorktree', { scope });
    return true;
  } catch (error) {
    log.failure({ module: 'tasks', operation: 'removeWorktree', task: ref.id }, error);
    return false;
  }
}
