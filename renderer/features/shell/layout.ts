import { defineStore } from 'pinia';
import { computed, onScopeDispose, ref } from 'vue';
import { useStored } from '../../ui/stored';

export type PanelTab = 'terminal' | 'problems' | 'tests' | 'output' | 'events' | 'logs' | 'usage' | 'report';

/** Which parts of the frame are shown. */
export const useLayout = defineStore('layout', () => {
  const hidesSidebar = useStored('sidebar.hidden', false);
  const hidesPane = useStored('pane.hidden', false);
  const panel = useStored('panel', { open: false, tab: 'output' as PanelTab });
  /** By project, the task that its Plan and Changes lead to. */
  const lastTasks = useStored<Record<string, string>>('lastTasks', {});
  /** The address is a remembered one, and it is not yet known that what it names still exists. */
  const isRestoring = ref(false);

  const lowQuery = matchMedia('(max-height: 900px)');
  const isLow = ref(lowQuery.matches);
  lowQuery.onchange = () => (isLow.value = lowQuery.matches);
  onScopeDispose(() => (lowQuery.onchange = null));
  /** The panel leaves little height, so what stands around the diff makes way for it. */
  const isCramped = computed(() => isLow.value && panel.value.open);

  function showPanel(tab: PanelTab): void {
    panel.value = { open: true, tab };
  }

  return { hidesSidebar, hidesPane, panel, lastTasks, isRestoring, isCramped, showPanel };
});
