import type { Resolution } from '@shared/domain/changes';
import { acceptanceUnder } from '@shared/domain/exclusions';
import type { Task } from '@shared/domain/task';
import type { ErrorData } from '@shared/errors';
import { type Ref, watch } from 'vue';
import { useStored } from '../../ui/stored';

/** The two versions that a decision was made about. */
export interface Basis {
  currentHash: string;
  /** Stands for the accepted part of the task's change to the file. */
  proposal: string;
}

/** The texts of a conflicting file. Each is null where the file is absent or is not shown. */
export interface Versions extends Record<'base' | 'current' | 'proposed' | 'merged', string | null> {
  path: string;
  basis: Basis;
  notShown?: 'binary' | 'tooLarge';
}

/** What the user has decided about one conflicting file. */
export interface Draft {
  path: string;
  choice: 'merge' | 'task' | 'leave';
  basis: Basis;
  /** It outlives a change of `choice`, and so has a basis of its own. */
  typed?: { text: string; basis: Basis };
}

export type DraftState = 'open' | 'outdated' | 'markers' | Draft['choice'];

/** A line of equals signs alone is left out, because it also underlines headings. */
export const markerLine = /^(?:<{7}|\|{7}|>{7})(?: |\r?$)/m;

/** The drafts of a task survive closing the dialog and reloading the page, and end when the task does. */
export function useDrafts(task: () => Task): Ref<Draft[]> {
  const drafts = useStored<Draft[]>(`draft.conflicts.${task().id}`, []);
  watch(
    () => task().status === 'completed' || task().status === 'rolledBack',
    (hasEnded) => hasEnded && (drafts.value = []),
    { immediate: true },
  );
  return drafts;
}

/** The files that a refusal names, without those that have been left out since. */
export function conflictingPaths({ changes, excluded }: Task, refusal: ErrorData | null): string[] {
  if (refusal?.code !== 'PATCH_CONFLICT' || !Array.isArray(refusal.context.paths)) return [];
  const acceptance = acceptanceUnder(excluded);
  const leftOut = new Set(
    changes.flatMap((change) => (acceptance(change) === 'rejected' ? [change.path, change.from] : [])),
  );
  return refusal.context.paths.map(String).filter((path) => !leftOut.has(path));
}

export function proposalOf({ changes, excluded }: Task, path: string): string {
  const change = changes.find((each) => each.path === path || each.from === path);
  const rejected = new Set(excluded.hunks);
  return [change?.operation, ...(change?.hunks ?? []).map(({ id }) => id).filter((id) => !rejected.has(id))].join();
}

function basisOf({ choice, basis, typed }: Draft): Basis {
  return choice === 'merge' && typed ? typed.basis : basis;
}

/** `currentHash` is undefined until the file has been loaded; the broker refuses an outdated one in any case. */
export function stateOf(draft: Draft | undefined, now: { currentHash?: string; proposal: string }): DraftState {
  if (!draft || (draft.choice === 'merge' && !draft.typed)) return 'open';
  if (draft.choice === 'leave') return 'leave';
  const { currentHash, proposal } = basisOf(draft);
  if (currentHash !== (now.currentHash ?? currentHash) || proposal !== now.proposal) return 'outdated';
  return draft.choice === 'merge' && markerLine.test(draft.typed?.text ?? '') ? 'markers' : draft.choice;
}

export function resolutionOf(draft: Draft): Resolution {
  const text = draft.choice === 'merge' ? draft.typed?.text : undefined;
  return { path: draft.path, currentHash: basisOf(draft).currentHash, text };
}
