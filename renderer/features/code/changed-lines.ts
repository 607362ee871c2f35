import { diffArrays } from 'diff';

/** Comparing blocks the page, and its time grows with the square of this. */
const MAX_COMPARED_EDITS = 600;

export interface ChangedLines {
  kind: 'added' | 'modified' | 'removed';
  /** Removed lines were just above `line`. */
  line: number;
  endLine: number;
}

/** Past the limit, all from the first change to the last counts as modified. */
export function changedLines(before: string, after: string): ChangedLines[] {
  if (before === after) return [];
  const [old, now] = [before.split('\n'), after.split('\n')];
  const shortest = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === now[head]) head++;
  while (head + tail < shortest && old[old.length - 1 - tail] === now[now.length - 1 - tail]) tail++;
  const [removed, added] = [old.slice(head, old.length - tail), now.slice(head, now.length - tail)];
  if (removed.length === 0) return [{ kind: 'added', line: head + 1, endLine: head + added.length }];
  if (added.length === 0) return [{ kind: 'removed', line: head + 1, endLine: head + 1 }];
  const parts = diffArrays(removed, added, { maxEditLength: MAX_COMPARED_EDITS });
  if (!parts) return [{ kind: 'modified', line: head + 1, endLine: head + added.length }];

  let line = head + 1;
  return parts.flatMap((part, index): ChangedLines[] => {
    if (part.removed) return parts[index + 1]?.added ? [] : [{ kind: 'removed', line, endLine: line }];
    const range = { line, endLine: (line += part.count) - 1 };
    return part.added ? [{ kind: parts[index - 1]?.removed ? 'modified' : 'added', ...range }] : [];
  });
}
