import type { Change, Hunk } from '@shared/domain/changes';
import { IsNull, Not } from 'typeorm';
import type { TaskRow } from '../store/rows';
import type { Tables } from '../store/store';
import type { TaskChange } from './task-change';

/** The unchanged lines that git puts at each end of a hunk. */
const CONTEXT_LINES = 3;
/** A warning names this many files of each task. */
const MAX_NAMED_FILES = 5;

/** The old lines that a hunk replaces, as far as its header tells. Git's merge also refuses the line after them. */
function reach({ oldStart, oldLines }: Hunk): [first: number, last: number] {
  const first = oldStart > 1 ? oldStart + CONTEXT_LINES : oldStart;
  return [first, Math.max(first, oldStart + oldLines - 1 - CONTEXT_LINES) + 1];
}

/** Both lists of hunks are in the order of the file. */
function sharesLines(one: Change, other: Change): boolean {
  if ([one, other].some(({ operation, hunks }) => operation !== 'modify' || hunks.length === 0)) return true;
  const theirs = other.hunks.map(reach);
  let next = 0;
  return one.hunks.map(reach).some(([first, last]) => {
    while ((theirs[next]?.[1] ?? Infinity) < first) next++;
    return (theirs[next]?.[0] ?? Infinity) <= last;
  });
}

export function overlappingPaths(mine: Change[], theirs: Change[]): string[] {
  const byPath = new Map(theirs.map((change) => [change.from ?? change.path, change]));
  return mine.flatMap((change) => {
    const other = byPath.get(change.from ?? change.path);
    return other && sharesLines(change, other) ? change.path : [];
  });
}

/** Of a set of attempts only one is applied, and a part is made on top of its predecessors. */
function isMeantToMeet({ options: { group, startsFrom } }: TaskRow, other: TaskRow): boolean {
  if (group?.kind === 'attempts') return group.id === other.options.group?.id;
  return startsFrom?.predecessors.some(({ taskId }) => taskId === other.id) ?? false;
}

/** The project's other tasks whose changes may yet be applied beside this one's. */
export async function findNeighbours({ tasks }: Tables, row: TaskRow): Promise<TaskRow[]> {
  const rows = await tasks.find({ projectId: row.projectId, worktree: Not(IsNull()), applied: IsNull() });
  return rows
    .filter((other) => other.id !== row.id && other.status !== 'cancelled' && other.status !== 'rolledBack')
    .filter((other) => !isMeantToMeet(row, other) && !isMeantToMeet(other, row));
}

/** Tells a task that its new patch meets another task's unapplied one, unless its former patch did already. */
export async function warnOfOverlaps(task: TaskChange, changes: Change[], former: Change[]): Promise<void> {
  const { patches } = task.tables;
  for (const other of await findNeighbours(task.tables, task.row)) {
    const theirs = (await patches.first({ taskId: other.id, version: other.patchVersion }))?.changes ?? [];
    const known = new Set(overlappingPaths(former, theirs));
    const paths = overlappingPaths(changes, theirs).filter((path) => !known.has(path));
    if (paths.length === 0) continue;
    const named = paths.slice(0, MAX_NAMED_FILES).join(', ') + (paths.length > MAX_NAMED_FILES ? ' and more' : '');
    const message = `The task "${other.title}" (${other.id.slice(0, 8)}) changes the same lines of ${named}. Whichever is applied second may conflict.`;
    task.emit({ type: 'notice', notice: 'overlap', message });
  }
}
