import { hash } from 'node:crypto';
import type { Change, Exclusions, Selection } from '@shared/domain/changes';
import { acceptanceUnder, acceptedPart, normalizeExclusions } from '@shared/domain/exclusions';
import { ForgeError } from '@shared/errors';
import type { PatchRow, TaskRow } from '../store/rows';
import type { TaskChange } from './task-change';

// Which part of a change the user accepts, and what that means for the evidence.

interface Chosen {
  row: TaskRow;
  patch: PatchRow | null;
}

function isEmpty({ files, hunks }: Exclusions): boolean {
  return files.length === 0 && hunks.length === 0;
}

export function exclusionsOf({ row, patch }: Chosen): Exclusions {
  return normalizeExclusions(patch?.changes ?? [], row.excluded);
}

/** What to apply. It is empty, which means all, where nothing is excluded. */
export function selectionOf(chosen: Chosen): Selection {
  const excluded = exclusionsOf(chosen);
  return isEmpty(excluded) ? {} : acceptedPart(chosen.patch?.changes ?? [], excluded);
}

export function rejectsEverything(chosen: Chosen): boolean {
  const files = chosen.patch?.changes.length ?? 0;
  return files > 0 && exclusionsOf(chosen).files.length === files;
}

/** The same for as long as the accepted part is. */
export function choiceKey(chosen: Chosen): string {
  return hash('sha256', JSON.stringify([chosen.patch?.baseTree, chosen.patch?.tree, exclusionsOf(chosen)]));
}

/** The tree whose check results speak for the accepted part; null where none has been made. */
export function evidenceTree(chosen: Chosen): string | null {
  const { row, patch } = chosen;
  if (row.trial && row.trial.choice === choiceKey(chosen)) return row.trial.tree;
  return patch && isEmpty(exclusionsOf(chosen)) ? patch.tree : null;
}

export function choose(task: TaskChange, { changes }: PatchRow, excluded: Exclusions): void {
  const known = new Set(changes.flatMap(({ path, hunks }) => [path, ...hunks.map(({ id }) => id)]));
  const unknown = [...excluded.files, ...excluded.hunks].find((name) => !known.has(name));
  if (unknown !== undefined) {
    throw new ForgeError('INVALID_INPUT', `The change has no file or hunk "${unknown}".`, {
      detail: 'It may have changed since you looked. "forgepilot show" lists its files and hunks.',
    });
  }
  const { files, hunks } = (task.row.excluded = normalizeExclusions(changes, excluded));
  // The user has begun to choose, so nothing is applied from now on unless they say so.
  task.row.options.apply = false;
  task.emit({ type: 'choice-changed', files: files.length, hunks: hunks.length });
}

/** A rejection is of one hunk as it was. Where the coder has changed that, the user must hear that it is back in. */
export function warnOfLapsedRejections(task: TaskChange, before: Change[], after: Change[]): void {
  const acceptance = acceptanceUnder(task.row.excluded);
  const stillRejected = normalizeExclusions(after, task.row.excluded);
  const [rejectedIds, presentIds] = [
    new Set(task.row.excluded.hunks),
    new Set(after.flatMap(({ hunks }) => hunks.map(({ id }) => id))),
  ];
  const remaining = new Set(after.flatMap(({ path, from = path }) => [path, from]));
  const lapsed = before.filter((change) => {
    if (acceptance(change) === 'accepted' || !remaining.has(change.path) || stillRejected.files.includes(change.path))
      return false;
    return (
      acceptance(change) === 'rejected' || change.hunks.some(({ id }) => rejectedIds.has(id) && !presentIds.has(id))
    );
  });
  if (lapsed.length === 0) return;
  const message = `What you rejected in ${lapsed.map(({ path }) => path).join(', ')} has been changed since, and counts as accepted again. Look at it before you apply.`;
  task.emit({ type: 'notice', notice: 'rejectionLapsed', message });
}

/** Naming a file means what the user has accepted of it. Naming one that they rejected whole takes that back. */
export function withoutRejectedHunks(chosen: Chosen, { files = [], hunks = [] }: Selection): Required<Selection> {
  const acceptance = acceptanceUnder(chosen.row.excluded);
  const isNamed = ({ path, from }: Change, file: string): boolean => file === path || file === from;
  const partly = (chosen.patch?.changes ?? []).filter(
    (change) => files.some((file) => isNamed(change, file)) && acceptance(change) === 'partly',
  );
  return {
    files: files.filter((file) => !partly.some((change) => isNamed(change, file))),
    hunks: [...hunks, ...acceptedPart(partly, chosen.row.excluded).hunks],
  };
}
