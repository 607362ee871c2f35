import type { McpServer, McpToolState } from '../domain/mcp';
import type { Remote } from '../rpc/peer';
import type { BrokerProtocol } from './index';
import { readList } from './paging';

type Broker = Remote<BrokerProtocol>;

export function readMcpServers(broker: Broker, projectId?: string): Promise<McpServer[]> {
  return readList('servers', (offset) => broker.call('mcp.list', { projectId, offset }));
}

export function readMcpTools(broker: Broker, of: { name: string; projectId?: string }): Promise<McpToolState[]> {
  return readList('tools', (offset) => broker.call('mcp.tools', { ...of, offset }));
}
