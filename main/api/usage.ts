import { rawPath } from '../models/raw-requests';
import { describeTaskUsage, listRequests, listTaskTotals, summariseUsage } from '../models/usage';
import type { HandlerFactory } from './context';

export const usageHandlers: HandlerFactory<'usage'> = ({ store, ledger, dataFolder }, { identity: { tenant } }) => ({
  'usage.summary': ({ days }) => store.transact(tenant, (tables) => summariseUsage(tables, days)),
  'usage.task': async ({ taskId }) => {
    const row = await ledger.row(await ledger.resolve(tenant, taskId));
    return store.transact(tenant, (tables) => describeTaskUsage(tables, row));
  },
  'usage.tasks': (paging) => store.transact(tenant, (tables) => listTaskTotals(tables, paging)),
  'usage.requests': async ({ taskId: prefix, ...paging }) => {
    const taskId = prefix && (await ledger.resolve(tenant, prefix)).id;
    const locate = (rawFile: string): string => rawPath(dataFolder, tenant, rawFile);
    return store.transact(tenant, (tables) => listRequests(tables, { taskId, ...paging }, locate));
  },
});
