import { onScopeDispose, onWatcherCleanup, ref, watch } from 'vue';
import type { Resource } from '../../ui/resource';

const isHidden = ref(document.hidden);
document.addEventListener('visibilitychange', () => (isHidden.value = document.hidden));

/**
 * For what the broker sends no news of. Fetches `resource` again `pauseMs` after each answer, while the calling component
 * lives and the page is in sight. `pauseMs` is reactive, and gives false while there is nothing to ask about.
 */
export function usePolling(resource: Resource<unknown>, pauseMs: () => number | false): void {
  watch(
    () => !resource.loading && !isHidden.value && pauseMs(),
    (delayMs) => {
      if (delayMs === false) return;
      const timer = setTimeout(resource.reload, delayMs);
      onWatcherCleanup(() => clearTimeout(timer));
    },
    { immediate: true },
  );
}

/** For what the user may have changed in another program, or on the command line. */
export function onWindowFocus(look: () => unknown): void {
  const listener = (): void => void look();
  window.addEventListener('focus', listener);
  onScopeDispose(() => window.removeEventListener('focus', listener));
}
