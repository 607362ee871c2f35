import type { Broker } from '@shared/node/broker-client';
import type { Invocation } from './invocation';

/** Opening a project lists all its files, which takes longer than a search. So only an unknown folder is opened. */
export async function findProject(invocation: Invocation): Promise<{ broker: Broker; projectId: string }> {
  const broker = await invocation.broker();
  const known = await broker.call('search.findProject', { path: invocation.namedFolder ?? process.cwd() });
  return { broker, projectId: known?.projectId ?? (await invocation.openProject()).id };
}
