import type { Match, MatchPage, TextQuery } from '@shared/domain/search';
import { type ErrorData, toErrorData } from '@shared/errors';
import { onScopeDispose, shallowReactive, watch } from 'vue';
import { useConnection } from '../connection/store';
import type { Where } from './store';

/** Below the gap between a fast typist's words, and above that between their keys. */
const TYPING_PAUSE_MS = 80;

export interface Matches {
  /** Those of the search before stay until the first of the next have come. Null without a search. */
  found: readonly Match[] | null;
  /** Counts the searches that have been answered. */
  round: number;
  hasMore: boolean;
  loading: boolean;
  error: ErrorData | null;
  loadMore(): Promise<void>;
  restart(): void;
}

/** Searches whenever the request changes, and cancels the search before. */
export function useMatches(request: () => (Where & TextQuery) | null): Matches {
  const connection = useConnection();
  const { broker } = connection;
  let current = { cursor: null as string | null };
  let timer: ReturnType<typeof setTimeout> | undefined;

  function cancel(cursor: string | null): void {
    if (cursor !== null) broker.call('search.cancel', { cursor }).catch(() => {});
  }

  function abandon(): void {
    clearTimeout(timer);
    cancel(current.cursor);
    current = { cursor: null };
  }

  /** Reads on until a page has matches, or the search is over. */
  async function read(coming: Promise<MatchPage>, earlier: readonly Match[] | null): Promise<void> {
    const search = current;
    state.loading = true;
    try {
      let page = await coming;
      while (search === current && page.matches.length === 0 && page.next !== null) {
        page = await broker.call('search.more', { cursor: (search.cursor = page.next) });
      }
      if (search !== current) return cancel(page.next);
      search.cursor = page.next;
      Object.assign(state, { found: (earlier ?? []).concat(page.matches), hasMore: page.next !== null, error: null });
    } catch (error) {
      if (search !== current) return;
      search.cursor = null;
      Object.assign(state, { found: earlier, hasMore: earlier !== null, error: toErrorData(error) });
    }
    state.loading = false;
    if (earlier === null) state.round++;
  }

  const state: Matches = shallowReactive<Matches>({
    found: null,
    round: 0,
    hasMore: false,
    loading: false,
    error: null,
    async loadMore() {
      const { cursor } = current;
      if (cursor !== null && !state.loading) await read(broker.call('search.more', { cursor }), state.found);
    },
    restart() {
      abandon();
      const asked = request();
      state.loading = asked !== null;
      if (asked) timer = setTimeout(() => void read(broker.call('search.text', asked), null), TYPING_PAUSE_MS);
      else Object.assign(state, { found: null, hasMore: false, error: null, round: state.round + 1 });
    },
  });

  watch([() => JSON.stringify(request()), () => connection.generation], state.restart, { immediate: true });
  onScopeDispose(abandon);
  return state;
}
