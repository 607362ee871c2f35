import type { McpServer, McpToolState } from '../domain/mcp';
import type { Remote } from '../rpc/peer';
import type { BrokerProtocol } from './index';

type Broker = Remote<BrokerProtocol>;

export async function readMcpServers(broker: Broker, projectId?: string): Promise<McpServer[]> {
  const all: McpServer[] = [];
  for (let offset: number | null = 0; offset !== null;) {
    const page: { servers: McpServer[]; next: number | null } = await broker.call('mcp.list', { projectId, offset });
    all.push(...page.servers);
    offset = page.next;
  }
  return all;
}

export async function readMcpTools(broker: Broker, of: { name: string; projectId?: string }): Promise<McpToolState[]> {
  const all: McpToolState[] = [];
  for (let offset: number | null = 0; offset !== null;) {
    const page: { tools: McpToolState[]; next: number | null } = await broker.call('mcp.tools', { ...of, offset });
    all.push(...page.tools);
    offset = page.next;
  }
  return all;
}
