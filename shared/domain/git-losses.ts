import type { CommitList, GitPreview, NameList } from './git-actions';

type ListKind = CommitList['kind'] | NameList['kind'];

const losses: ListKind[] = ['dropped', 'rewritten', 'published', 'overwritten', 'deleted', 'sensitive', 'orphaned'];

/** Whether a preview's list is a warning, and not only an account. */
export const isLoss = (kind: ListKind): boolean => losses.includes(kind);

export function losesAnything({ formerUrl, commits, names }: GitPreview): boolean {
  return formerUrl !== null || [...commits, ...names].some(({ kind }) => isLoss(kind));
}
