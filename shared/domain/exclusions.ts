import type { Change, Exclusions, Selection } from './changes';

export const nothingExcluded: Exclusions = { files: [], hunks: [] };

export type Acceptance = 'accepted' | 'partly' | 'rejected';

/** How much of each file is to be applied, or was. */
export function acceptanceUnder(excluded: Exclusions): (change: Change) => Acceptance {
  const [files, hunks] = [new Set(excluded.files), new Set(excluded.hunks)];
  return (change) => {
    const rejected = change.hunks.filter(({ id }) => hunks.has(id)).length;
    if (files.has(change.path) || (rejected > 0 && rejected === change.hunks.length)) return 'rejected';
    return rejected > 0 ? 'partly' : 'accepted';
  };
}

/** One spelling for each choice, in the order of the change, without what the change no longer has. */
export function normalizeExclusions(changes: Change[], excluded: Exclusions): Exclusions {
  const [acceptance, hunks] = [acceptanceUnder(excluded), new Set(excluded.hunks)];
  return {
    files: changes.filter((change) => acceptance(change) === 'rejected').map(({ path }) => path),
    hunks: changes
      .filter((change) => acceptance(change) === 'partly')
      .flatMap((change) => change.hunks.map(({ id }) => id).filter((id) => hunks.has(id))),
  };
}

/** All that is not excluded. */
export function acceptedPart(changes: Change[], excluded: Exclusions): Required<Selection> {
  const [acceptance, hunks] = [acceptanceUnder(excluded), new Set(excluded.hunks)];
  return {
    files: changes.filter((change) => acceptance(change) === 'accepted').map(({ path }) => path),
    hunks: changes
      .filter((change) => acceptance(change) === 'partly')
      .flatMap((change) => change.hunks.map(({ id }) => id).filter((id) => !hunks.has(id))),
  };
}

/** All that is not selected. */
export function excludeAllBut(changes: Change[], selection: Selection): Exclusions {
  const [files, hunks] = [new Set(selection.files), new Set(selection.hunks)];
  const rest = changes.filter(({ path, from = path }) => !files.has(path) && !files.has(from));
  return normalizeExclusions(changes, {
    files: rest.filter((change) => change.hunks.length === 0).map(({ path }) => path),
    hunks: rest.flatMap((change) => change.hunks.map(({ id }) => id).filter((id) => !hunks.has(id))),
  });
}
