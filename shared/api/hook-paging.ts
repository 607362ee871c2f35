import type { Hook } from '../domain/hooks';
import type { ErrorData } from '../errors';
import type { Remote } from '../rpc/peer';
import type { BrokerProtocol } from './index';

export async function listHooks(
  broker: Remote<BrokerProtocol>,
  projectId: string | undefined,
): Promise<{ hooks: Hook[]; errors: ErrorData[] }> {
  const hooks: Hook[] = [];
  for (;;) {
    const page = await broker.call('hooks.list', { projectId, offset: hooks.length });
    hooks.push(...page.hooks);
    if (page.next === null) return { hooks, errors: page.errors };
  }
}
