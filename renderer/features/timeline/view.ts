import { listRequestsAfter } from '@shared/api/asset-paging';
import type { TaskEvent } from '@shared/domain/events';
import type { Task } from '@shared/domain/task';
import { isEnded } from '@shared/domain/task-status';
import { inOrder, type RowFilter, rowMatcher, type RowOrder, tokensOf } from '@shared/domain/timeline-facts';
import { mergeRows, requestRow, type TimelineRow, TimelineRows } from '@shared/domain/timeline-rows';
import { type TimelineTotals, totalsOf, WorkClock } from '@shared/domain/timeline-totals';
import { computed, onScopeDispose, type ShallowRef, shallowRef, watch } from 'vue';
import { locale } from '../../locales';
import type { Resource } from '../../ui/resource';
import { useFetched } from '../connection/fetched';
import { usePulse } from '../context/pulse';
import { titleOf } from './wording';

/** Well under a frame, so that typing stays smooth while tens of thousands of rows are searched. */
const SLICE_MS = 8;
/** Nobody reads a list that moves faster. */
const FOLLOW_INTERVAL_MS = 200;
/** The durations of what is under way are shown in seconds. */
const TICK_MS = 1000;

export interface TimelineView {
  /** Those that match, in the order that was asked for. */
  rows: TimelineRow[];
  order: RowOrder;
  allCount: number;
  mostTokens: number;
  clock: WorkClock;
  totals: TimelineTotals;
}

const pause = (delayMs = 0): Promise<void> => new Promise((resolve) => setTimeout(resolve, delayMs));

/** Calls `step` until it returns false, and lets the page draw in between. */
async function inSlices(step: () => boolean): Promise<void> {
  for (let until = performance.now() + SLICE_MS; step();) {
    if (performance.now() < until) continue;
    await pause();
    until = performance.now() + SLICE_MS;
  }
}

function useRequestRows(task: () => Task): Resource<TimelineRow[]> {
  let known = { rows: [] as TimelineRow[], newest: 0 };
  const requests = useFetched(
    async (broker) => {
      const fetched = await listRequestsAfter(broker, task().id, known.newest);
      // Another fetch may have overtaken this one.
      const news = fetched.filter(({ number }) => number > known.newest);
      const newest = news.at(-1)?.number;
      if (newest === undefined) return known.rows;
      known = {
        rows: known.rows.concat(news.map(requestRow)).sort((one, other) => one.startMs - other.startMs),
        newest,
      };
      return known.rows;
    },
    () => task().status,
  );
  usePulse(() => task().status, requests);
  return requests;
}

/** The rows of a task's timeline. They are worked out in slices, and each row is searched only once for one filter. */
export function useTimelineView(
  task: () => Task,
  events: () => readonly TaskEvent[],
  filter: () => RowFilter & { order: RowOrder },
): { view: ShallowRef<TimelineView | null>; requests: Resource<unknown> } {
  const view = shallowRef<TimelineView | null>(null);
  const requests = useRequestRows(task);
  const built = new TimelineRows();
  const search = computed(() => ({
    order: filter().order,
    matches: rowMatcher(filter(), titleOf),
    verdicts: new WeakMap<TimelineRow, boolean>(),
    // Rows are also found by their translated titles.
    locale: locale.value,
  }));
  let addedCount = 0;
  let [isBusy, isOutdated, isDisposed] = [false, false, false];

  async function workOut(): Promise<void> {
    const known = events();
    await inSlices(() => {
      const event = known[addedCount];
      if (!event || isDisposed) return false;
      built.add(event);
      addedCount++;
      return true;
    });
    const all = mergeRows(built.rows, requests.value ?? []);
    const clock = new WorkClock(all, Date.now());
    const totals = totalsOf(all, clock);
    const mostTokens = (requests.value ?? []).reduce((most, row) => Math.max(most, tokensOf(row)), 0);
    await pause();

    const own = search.value;
    const matching: TimelineRow[] = [];
    let index = 0;
    await inSlices(() => {
      const row = all[index++];
      if (!row || isDisposed || own !== search.value) return false;
      if (!own.verdicts.has(row)) own.verdicts.set(row, own.matches(row));
      if (own.verdicts.get(row)) matching.push(row);
      return true;
    });
    if (own !== search.value) return;
    const rows = inOrder(matching, own.order);
    await pause();
    view.value = { rows, order: own.order, allCount: all.length, mostTokens, clock, totals };
  }

  async function refresh(): Promise<void> {
    isOutdated = true;
    if (isBusy) return;
    isBusy = true;
    try {
      while (isOutdated && !isDisposed) {
        isOutdated = false;
        const own = search.value;
        await workOut();
        if (own === search.value) await pause(isOutdated ? FOLLOW_INTERVAL_MS : 0);
      }
    } finally {
      isBusy = false;
    }
  }

  const tick = shallowRef(0);
  const ticker = setInterval(() => isEnded(task().status) || tick.value++, TICK_MS);
  watch([events, search, tick, () => requests.value], refresh, { immediate: true });
  onScopeDispose(() => {
    isDisposed = true;
    clearInterval(ticker);
  });
  return { view, requests };
}
