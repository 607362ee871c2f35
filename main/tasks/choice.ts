import { hash } from 'node:crypto';
import type { Exclusions, Selection } from '@shared/domain/changes';
import { acceptedPart, normalizeExclusions } from '@shared/domain/exclusions';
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
  task.emit({ type: 'choice-changed', files: files.length, hunks: hunks.length });
}
