import type { SemanticStatus } from '@shared/api/semantic';
import { watch } from 'vue';
import type { Resource } from '../../ui/resource';
import { useFetched } from '../connection/fetched';
import { usePolling } from '../connection/polling';

const WORKING_POLL_MS = 1000;
/** Edits start new work, and a failure is tried again, without anything being done here. */
const RESTING_POLL_MS = 5000;

/** Kept current while semantic search is on. */
export function useSemanticStatus(projectId: () => string): Resource<SemanticStatus> {
  const status = useFetched((broker) => broker.call('semantic.status', { projectId: projectId() }), projectId);
  watch(projectId, () => (status.value = undefined));
  usePolling(status, () => {
    const state = status.value?.state ?? 'off';
    if (state === 'off') return false;
    return state === 'reading' || state === 'embedding' ? WORKING_POLL_MS : RESTING_POLL_MS;
  });
  return status;
}
