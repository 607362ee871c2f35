import { ref } from 'vue';
import type { Resource } from '../../ui/resource';
import { type Broker, useFetched } from '../connection/fetched';
import { onWindowFocus, usePolling } from '../connection/polling';

/** Soon enough for a checkout made in the terminal below, and rare enough to cost nothing. */
const POLL_MS = 4000;
/** A look that is slow, as in a huge repository, takes at most this share of the time. */
const BUSY_SHARE = 0.1;

/** Counts the changes that this window has made to a repository. */
export const gitChanges = ref(0);

/** As `useFetched`, and again after the window's own git actions, on its regaining focus, and while it is visible. */
export function useLiveGit<Value>(
  load: (broker: Broker) => Promise<Value>,
  key: () => unknown,
  canChange: () => boolean = () => true,
): Resource<Value> {
  let lastLookMs = 0;
  const timed = async (broker: Broker): Promise<Value> => {
    const start = performance.now();
    return load(broker).finally(() => (lastLookMs = performance.now() - start));
  };
  const resource = useFetched(timed, key, gitChanges);
  usePolling(resource, () => canChange() && Math.max(POLL_MS, lastLookMs / BUSY_SHARE));
  onWindowFocus(() => canChange() && !resource.loading && resource.reload());
  return resource;
}
