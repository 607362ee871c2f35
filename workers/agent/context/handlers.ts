import type { Handlers, Peer } from '@shared/rpc/peer';
import type { AgentHostProtocol } from '@shared/workers/agent';
import type { AgentContextProtocol } from '@shared/workers/agent-context';

export function contextHandlers(_broker: Pick<Peer<AgentHostProtocol>, 'call'>): Handlers<AgentContextProtocol> {
  return {};
}
