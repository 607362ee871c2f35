import { makeReceipt } from '../audit/receipt';
import { listRecords } from '../audit/search';
import { verifyChain } from '../audit/verify';
import { isOffline } from '../settings';
import type { HandlerFactory } from './context';

export const auditHandlers: HandlerFactory<'audit'> = (services, caller) => {
  const { audit, ledger, store } = services;
  const { tenant } = caller.identity;
  return {
    'audit.list': async (query) => listRecords((await audit.snapshot(tenant)).segments, query),
    'audit.verify': async () => verifyChain(tenant, await audit.snapshot(tenant)),
    'audit.receipt': async ({ taskId }) => makeReceipt(services, await ledger.resolve(tenant, taskId)),
    'audit.offline': async () => ({ offline: await isOffline(store, caller), forced: caller.offline }),
  };
};
