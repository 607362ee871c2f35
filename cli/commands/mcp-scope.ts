import type { Broker } from '@shared/node/broker-client';
import { findProject } from '../find-project';
import type { Invocation } from '../invocation';

export interface McpScope {
  broker: Broker;
  projectId?: string;
}

/** The project here, if this folder is one already or `-C` names it. Servers are the user's, and need none. */
export async function scopeHere(invocation: Invocation): Promise<McpScope> {
  if (invocation.namedFolder !== undefined) return findProject(invocation);
  const broker = await invocation.broker();
  return { broker, projectId: (await broker.call('search.findProject', { path: process.cwd() }))?.projectId };
}
