import type { Resolution } from '@shared/domain/changes';
import { acceptanceUnder } from '@shared/domain/exclusions';
import type { Task } from '@shared/domain/task';
import type { ErrorData } from '@shared/errors';
import { type Ref, ref, watch } from 'vue';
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
  /** Absent where the file was left out unseen. */
  basis?: Basis;
  /** It outlives a change of `choice`, and so has a basis of its own. */
  typed?: { text: string; basis: Basis };
}

export type DraftState = 'open' | 'outdated' | 'markers' | Draft['choice'];

/** A line of equals signs alone is left out, because it also underlines headings. */
export const markerLine = /^(?:<{7}|\|{7}|>{7})(?: |\r?$)/m;

/**
 * The drafts of a task survive closing the dialog and reloading the page, and end when the task does. Those of a
 * sensitive file are never stored.
 */
export function useDrafts(task: () => Task, isSecret: (path: string) => boolean = () => false): Ref<Draft[]> {
  const stored = useStored<Draft[]>(`draft.conflicts.${task().id}`, []);
  const drafts = ref(stored.value);
  watch(drafts, (all) => (stored.value = all.filter(({ path }) => !isSecret(path))), { flush: 'sync' });
  watch(
    () => task().status === 'completed' || task().status === 'rolledBack',
    (hasEnded) => hasEnded && (drafts.value = []),
    { immediate: true },
  );
  return drafts;
}

/** The accepted files that a refusal names. It can name a renamed file by either path, or by both. */
export function conflictingPaths({ changes, excluded }: Task, refusal: ErrorData | null): string[] {
  if (refusal?.code !== 'PATCH_CONFLICT' || !Array.isArray(refusal.context.paths)) return [];
  const [named, acceptance] = [new Set(refusal.context.paths), acceptanceUnder(excluded)];
  return changes
    .filter((change) => (named.has(change.path) || named.has(change.from)) && acceptance(change) !== 'rejected')
    .map(({ path }) => path);
}

export function proposalOf({ changes, excluded }: Task, path: string): string {
  const change = changes.find((each) => each.path === path);
  const rejected = new Set(excluded.hunks);
  return [change?.operation, ...(change?.hunks ?? []).map(({ id }) => id).filter((id) => !rejected.has(id))].join();
}

function basisOf({ choice, basis, typed }: Draft): Basis | undefined {
  return choice === 'merge' ? typed?.basis : basis;
}

/** `currentHash` is undefined until the file has been loaded; the broker refuses an outdated one in any case. */
export function stateOf(draft: Draft | undefined, now: { currentHash?: string; proposal: string }): DraftState {
  if (draft?.choice === 'leave') return 'leave';
  const basis = draft && basisOf(draft);
  if (!basis) return 'open';
  const { currentHash, proposal } = basis;
  if (currentHash !== (now.currentHash ?? currentHash) || proposal !== now.proposal) return 'outdated';
  return draft.choice === 'merge' && markerLine.test(draft.typed?.text ?? '') ? 'markers' : draft.choice;
}

export function resolutionOf(draft: Draft): Resolution | undefined {
  const basis = basisOf(draft);
  if (!basis || draft.choice === 'leave') return undefined;
  const text = draft.choice === 'merge' ? draft.typed?.text : undefined;
  return { path: draft.path, currentHash: basis.currentHash, text };
}
