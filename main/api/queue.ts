import type { QueueStatus } from '@shared/api/queue';
import { ForgeError, toErrorData } from '@shared/errors';
import { readServerLimit, saveServerLimit } from '../queue/limit-file';
import { allTenants, loadOf, quotaOf, usageOf } from '../queue/use';
import { isServerOwner } from '../tenants/reach';
import type { HandlerFactory } from './context';

export const queueHandlers: HandlerFactory<'queue' | 'quota'> = (services, caller) => {
  const { store, policies, engine, dataFolder } = services;
  const own = caller.identity.tenant;
  const isOwner = isServerOwner(caller);

  async function status(): Promise<QueueStatus> {
    const load = await store.transact(own, loadOf);
    if (!isOwner) return { own: load, server: null, problem: null };
    const server = { running: 0, queued: 0, limit: engine.queue.limit };
    for (const tenant of await store.tenantsWithTasks()) {
      const { running, queued } = await store.transact(tenant, loadOf);
      server.running += running;
      server.queued += queued;
    }
    const problem = await readServerLimit(dataFolder).then(
      () => null,
      (error: unknown) => toErrorData(error).message,
    );
    return { own: load, server, problem };
  }

  return {
    'quota.get': async () => {
      const { tenantDailyBudgetUsd } = await policies.resolve(caller);
      return store.transact(own, (tables) => quotaOf(tables, own, tenantDailyBudgetUsd));
    },
    'quota.usage': async ({ days, tenant }) => {
      if (!isOwner && (tenant ?? own) !== own)
        throw new ForgeError('TOOL_NOT_ALLOWED', "Only the server's owner sees another tenant's use.");
      const visible = isOwner ? await allTenants(services, own) : [own];
      if (tenant !== undefined && !visible.includes(tenant))
        throw new ForgeError('INVALID_INPUT', `There is no tenant "${tenant}".`);
      return usageOf(services, caller, tenant === undefined ? visible : [tenant], days);
    },
    'queue.status': status,
    'queue.setLimit': async ({ limit }) => {
      if (!isOwner) throw new ForgeError('TOOL_NOT_ALLOWED', "Only the server's owner sets the limit for all tenants.");
      await saveServerLimit(dataFolder, limit);
      engine.queue.setLimit(limit);
      return status();
    },
  };
};
