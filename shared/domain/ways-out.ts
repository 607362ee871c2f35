import type { Task } from './task';

/** Unique even in the largest repositories. */
const SHORT_COMMIT_LENGTH = 10;

export function shortCommit({ id }: { id: string }): string {
  return id.slice(0, SHORT_COMMIT_LENGTH);
}

export function patchFileName({ id }: Pick<Task, 'id'>): string {
  return `forgepilot-${id.slice(0, 8)}.patch`;
}

/** Whether the change, or what is accepted of it, has changed since it was committed. */
export function isCommitOutdated({ commit, tree, excluded }: Task): boolean {
  if (!commit) return false;
  const { madeFrom } = commit;
  const names = ({ files, hunks }: Task['excluded']): string => JSON.stringify([files, hunks]);
  return madeFrom.tree !== tree || names(madeFrom.excluded) !== names(excluded);
}

/** A crash has left the change in the user's files, and not yet on their branch. Picking again finishes it. */
export function isPickCutShort(task: Task): boolean {
  return task.status === 'completed' && task.commit?.state === 'picking' && !isCommitOutdated(task);
}
