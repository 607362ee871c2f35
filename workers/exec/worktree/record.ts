import path from 'node:path';
import { ForgeError } from '@shared/errors';
import type { ExecScope, Worktree } from '@shared/workers/exec';
import { statOf } from '../files/entry';
import { taskRecord } from '../files/task-folder';

/** Written last when a worktree is made, so it also marks the worktree as whole. Paths start at the worktree's top. */
export interface WorktreeRecord {
  worktree: Worktree;
  warnings: string[];
  submodules: string[];
  /** Written by a tool since the last snapshot. They join the change even where git ignores them. */
  written: string[];
  /** Made by checks, and kept out of the change. */
  byProducts: string[];
  /** Copied for `.worktreeinclude`, and never part of the change. */
  included: string[];
  /** Whether a check has started since the last snapshot, so that what is new now is its doing. */
  checkStarted: boolean;
}

export const worktreeRecord = taskRecord<WorktreeRecord>('worktree.json');

/** Apart from the worktree's own index, so that git commands that the model runs do not alter the change. */
export function snapshotIndex(scope: ExecScope): string {
  return path.join(scope.folders.task, 'snapshot.index');
}

/** The gate has refused already; this holds even if it fails to. */
export function requireWorktree({ worktree }: ExecScope): Worktree {
  if (worktree) return worktree;
  throw new ForgeError('PLAN_NOT_APPROVED', 'Nothing may be changed or run before the plan is approved.', {
    detail: 'Submit a plan, and wait for its approval.',
  });
}

export async function readWorktreeRecord(scope: ExecScope): Promise<WorktreeRecord> {
  const { path: folder } = requireWorktree(scope);
  const record = await worktreeRecord.read(scope);
  // Without this, a missing worktree would read as a change that deletes every file.
  if (record && (await statOf(folder))) return record;
  throw new ForgeError('SNAPSHOT_FAILED', `The task's worktree ${folder} is gone.`, {
    detail: 'The last recorded change can still be shown and applied. Start a new task to go on from there.',
  });
}
