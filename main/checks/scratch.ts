import { hash } from 'node:crypto';
import path from 'node:path';
import type { Check } from '@shared/domain/project';
import type { RunPurpose, TaskBase } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import type { ExecScope, PinnedBase, Worktree } from '@shared/workers/exec';
import { type CommandReport, runCommand } from '../tasks/commands';
import { execScope, type TaskRun } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { closeWorktree, openWorktree } from '../tasks/worktrees';
import { findCheckRefusal } from '../tools/engine-checks';

export type ScratchScope = ExecScope & { worktree: Worktree };

/** To the exec worker it is another task, so the task's own worktree is left alone. */
function trialScope(run: TaskRun, record: TaskRecord): ExecScope {
  const scope = execScope(run, record);
  const taskId = hash('sha256', `${scope.taskId} trial`).slice(0, 32);
  return {
    ...scope,
    taskId,
    worktree: null,
    folders: { ...scope.folders, task: path.join(scope.folders.task, 'trial') },
  };
}

export function atTree(tree: string): PinnedBase {
  return { tree, head: null, warnings: [] };
}

/** Does `work` in a second worktree, which is gone afterwards. */
export async function inScratch<Value>(
  run: TaskRun,
  record: TaskRecord,
  base: TaskBase | PinnedBase,
  work: (scope: ScratchScope) => Promise<Value>,
): Promise<Value> {
  const bare = trialScope(run, record);
  // One that a crash left behind may hold other files.
  await run.exec.call('removeWorktree', { scope: bare });
  try {
    const { worktree } = await openWorktree(run, bare, base);
    return await work({ ...bare, worktree });
  } finally {
    await closeWorktree(run, bare);
  }
}

/** Throws where the gate refuses it. */
export async function requireCheckAllowed(run: TaskRun, check: Check): Promise<void> {
  const refusal = await findCheckRefusal(run, check);
  if (refusal) throw ForgeError.from(refusal);
}

export async function runEachAside(
  run: TaskRun,
  scope: ExecScope,
  checks: Check[],
  purpose: RunPurpose,
): Promise<CommandReport[]> {
  const reports: CommandReport[] = [];
  for (const check of checks) {
    await requireCheckAllowed(run, check);
    reports.push(await runCommand(run, { ...check, callId: null, scope, purpose }));
    run.signal.throwIfAborted();
  }
  return reports;
}
