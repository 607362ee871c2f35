import { computed, type ComputedRef, ref, type WatchSource } from 'vue';
import type { Resource } from '../../ui/resource';
import { type Broker, useFetched } from '../connection/fetched';

/** About what fits on a screen. */
const PAGE_ROWS = 20;

export interface Pages<Page> {
  page: Resource<Page>;
  hasNewer: ComputedRef<boolean>;
  newer(): void;
  older(): void;
}

/** One page at a time of a list that runs from the newest back. */
export function usePages<Page extends { next: number | null }>(
  load: (broker: Broker, paging: { before?: number; limit: number }) => Promise<Page>,
  ...sources: WatchSource[]
): Pages<Page> {
  const cursors = ref<number[]>([]);
  const before = (): number | undefined => cursors.value.at(-1);
  const page = useFetched((broker) => load(broker, { before: before(), limit: PAGE_ROWS }), before, ...sources);
  return {
    page,
    hasNewer: computed(() => cursors.value.length > 0),
    newer: () => void cursors.value.pop(),
    older() {
      const next = page.value?.next;
      if (next && next !== before()) cursors.value.push(next);
    },
  };
}
