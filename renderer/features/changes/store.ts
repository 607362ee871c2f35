import { defineStore } from 'pinia';
import { ref, shallowRef } from 'vue';
import { useStored } from '../../ui/stored';

export interface Place {
  path: string;
  line?: number;
  hunk?: string;
}

/** What the change column shows. The conversation's findings steer it too. */
export const useChangeView = defineStore('changeView', () => {
  const tab = ref<'files' | 'checks' | 'review'>('files');
  const place = shallowRef<Place | null>(null);
  /** The hunk that the keys act on. A click moves it without scrolling, so it is apart from `place`. */
  const hunk = ref<string>();
  /** The line of the changed file that the cursor is on. */
  const line = ref<number>();
  const sideBySide = useStored('diff.sideBySide', false);
  const summaryOpen = useStored('diff.summaryOpen', false);
  /** Never carried to another task, where it could hide a change that matters. */
  const ignoreWhitespace = ref(false);

  /** Counts the requests to show something, which may be what is chosen already while the column is hidden. */
  const requests = ref(0);

  function showTab(wanted: typeof tab.value): void {
    tab.value = wanted;
    requests.value++;
  }

  function show(target: Place | null): void {
    if (target) requests.value++;
    tab.value = 'files';
    place.value = target;
    hunk.value = target?.hunk;
    line.value = target?.line;
  }

  function reset(): void {
    show(null);
    ignoreWhitespace.value = false;
  }

  return { tab, place, hunk, line, sideBySide, summaryOpen, ignoreWhitespace, requests, showTab, show, reset };
});
