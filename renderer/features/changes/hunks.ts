import type { Change, Exclusions, Hunk } from '@shared/domain/changes';
import { normalizeExclusions } from '@shared/domain/exclusions';

export function hunkAt({ hunks }: Change, line: number): Hunk | undefined {
  return hunks.find(({ newStart, newLines }) => line >= newStart && line < newStart + newLines);
}

export function currentHunk({ hunks }: Change, id: string | undefined): Hunk | undefined {
  return hunks.find((hunk) => hunk.id === id) ?? hunks[0];
}

/** Git counts a hunk that empties its file from line 0. */
export function firstLineOf({ newStart }: Hunk): number {
  return Math.max(1, newStart);
}

export function rejectedHunks({ path, hunks }: Change, excluded: Exclusions): Set<string> {
  const ids = new Set(hunks.map(({ id }) => id));
  return excluded.files.includes(path) ? ids : new Set(excluded.hunks.filter((id) => ids.has(id)));
}

export interface Choice {
  change: Change;
  /** Without one, the choice is about the whole file. */
  hunk?: Hunk;
  accept: boolean;
}

export function withChoice(changes: Change[], excluded: Exclusions, { change, hunk, accept }: Choice): Exclusions {
  const own = new Set(change.hunks.map(({ id }) => id));
  const files = excluded.files.filter((path) => path !== change.path);
  const hunks = excluded.hunks.filter((id) => !own.has(id));
  if (hunk) {
    const others = [...rejectedHunks(change, excluded)].filter((id) => id !== hunk.id);
    return normalizeExclusions(changes, { files, hunks: hunks.concat(others, accept ? [] : [hunk.id]) });
  }
  return normalizeExclusions(changes, { files: accept ? files : [...files, change.path], hunks });
}
