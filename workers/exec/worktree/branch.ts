import type { ExecScope } from '@shared/workers/exec';
import { taskRecord } from '../files/task-folder';
import type { Repository } from '../repository/repository';

interface BranchRecord {
  /** The user's last commit when the worktree was made; null before their first. */
  head: string | null;
  /** Where the branch began, if it was made for the worktree. While it is still there it holds nothing of value. */
  start: string | null;
  /** Those that were made on it at the user's request. Each is noted before the branch moves. */
  commits: string[];
}

export interface BranchTip {
  commit: string;
  /** The worktree that has the branch checked out, or an empty string. */
  checkedOutAt: string;
}

/** It outlives the worktree, as the branch may. */
export const branchRecord = taskRecord<BranchRecord>('branch.json');

export const BRANCH_FOLDER = 'forgepilot';

export function branchOf({ taskId }: ExecScope): string {
  return `${BRANCH_FOLDER}/${taskId.slice(0, 8)}`;
}

export const branchRef = (scope: ExecScope): string => `refs/heads/${branchOf(scope)}`;

export async function findTip(scope: ExecScope, { git }: Repository): Promise<BranchTip | null> {
  const line = await git.text(['for-each-ref', '--format=%(objectname)%00%(worktreepath)', branchRef(scope)]);
  const [commit, checkedOutAt = ''] = line.split('\0');
  return commit ? { commit, checkedOutAt } : null;
}

/** Git cannot have a branch `forgepilot/…` while the user has one named `forgepilot`. */
export async function isBranchFolderTaken({ git }: Repository): Promise<boolean> {
  const query = ['rev-parse', '--quiet', '--verify', `refs/heads/${BRANCH_FOLDER}`];
  return (await git.text(query, { accepts: (exitCode) => exitCode === 1 })) !== '';
}

/** A branch with a commit on it stays, and so does one that the user has checked out. Returns whether it is gone. */
export async function dropUnusedBranch(scope: ExecScope, repository: Repository): Promise<boolean> {
  const [tip, record] = await Promise.all([findTip(scope, repository), branchRecord.read(scope)]);
  if (!tip) return true;
  if (tip.checkedOutAt || tip.commit !== record?.start) return false;
  // `branch -D` would also rewrite the user's config.
  await repository.git.run(['update-ref', '-d', branchRef(scope), tip.commit]);
  return true;
}

/** Notes where a new worktree starts. Returns whether it may have the branch, which it would reset. */
export async function claimBranch(
  scope: ExecScope,
  repository: Repository,
  { commit, head }: { commit: string; head: string | null },
): Promise<boolean> {
  const [isGone, isTaken] = await Promise.all([dropUnusedBranch(scope, repository), isBranchFolderTaken(repository)]);
  const isFree = isGone && !isTaken;
  const commits = (await branchRecord.read(scope))?.commits ?? [];
  await branchRecord.write(scope, { head, start: isFree ? commit : null, commits });
  return isFree;
}
