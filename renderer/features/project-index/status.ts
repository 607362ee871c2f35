import type { IndexStatus } from '@shared/domain/project-index';
import type { Resource } from '../../ui/resource';
import { useFetched } from '../connection/fetched';
import { usePolling } from '../connection/polling';

/** At rest, only a saved file or another client changes it. */
const POLL_MS = { working: 500, resting: 3000 };

export function isWorking({ state }: IndexStatus): boolean {
  return state !== 'ready' && state !== 'paused';
}

/** Stays current for as long as the calling component lives. Asking also starts the indexing. */
export function useIndexStatus(projectId: string): Resource<IndexStatus> {
  const status = useFetched((broker) => broker.call('index.status', { projectId }));
  usePolling(status, () => POLL_MS[status.value && isWorking(status.value) ? 'working' : 'resting']);
  return status;
}
