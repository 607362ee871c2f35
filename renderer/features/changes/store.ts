import { defineStore } from 'pinia';
import { ref, shallowRef } from 'vue';
import { useStored } from '../../ui/stored';

export interface Place {
  path: string;
  line?: number;
}

/** What the change column shows. The conversation's findings steer it too. */
export const useChangeView = defineStore('changeView', () => {
  const tab = ref<'files' | 'checks' | 'review'>('files');
  const place = shallowRef<Place | null>(null);
  const sideBySide = useStored('diff.sideBySide', false);

  function show(target: Place | null): void {
    tab.value = 'files';
    place.value = target;
  }

  return { tab, place, sideBySide, show, reset: () => show(null) };
});
