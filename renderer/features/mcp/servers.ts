import { readMcpServers } from '@shared/api/mcp-paging';
import type { McpServer } from '@shared/domain/mcp';
import type { Resource } from '../../ui/resource';
import type { Tone } from '../../ui/tone';
import { useFetched } from '../connection/fetched';
import { usePolling } from '../connection/polling';

/** A server starts, crashes and logs without telling a window. Asking reads one row, and starts nothing. */
const POLL_MS = 2000;

/** Names a server to the broker. */
export interface Named {
  name: string;
  projectId?: string;
}

export const stateTones: Record<McpServer['state'], Tone> = {
  stopped: 'neutral',
  starting: 'accent',
  running: 'success',
  failed: 'danger',
};

/** Fetches it again and again, for as long as the component is mounted and the page is in sight. */
export function keepFresh<Value>(resource: Resource<Value>): Resource<Value> {
  usePolling(resource, () => POLL_MS);
  return resource;
}

export function useServers(projectId: () => string | undefined = () => undefined): Resource<McpServer[]> {
  return keepFresh(useFetched((broker) => readMcpServers(broker, projectId()), projectId));
}
