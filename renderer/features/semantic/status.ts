import type { SemanticStatus } from '@shared/api/semantic';
import { watch } from 'vue';
import type { Resource } from '../../ui/resource';
import { useFetched } from '../connection/fetched';

const WORKING_POLL_MS = 1000;
/** Edits start new work, and a failure is tried again, without anything being done here. */
const RESTING_POLL_MS = 5000;

/** Kept current while semantic search is on. */
export function useSemanticStatus(projectId: () => string): Resource<SemanticStatus> {
  const status = useFetched((broker) => broker.call('semantic.status', { projectId: projectId() }), projectId);
  watch(projectId, () => (status.value = undefined));
  watch([() => status.value?.state, () => status.loading], ([state, loading], _before, onCleanup) => {
    if (loading || state === undefined || state === 'off') return;
    const isWorking = state === 'reading' || state === 'embedding';
    const timer = setTimeout(status.reload, isWorking ? WORKING_POLL_MS : RESTING_POLL_MS);
    onCleanup(() => clearTimeout(timer));
  });
  return status;
}
