import { spentToday } from '../policy/spending';
import type { HandlerFactory } from './context';

export const policyHandlers: HandlerFactory<'policy'> = ({ policies, store }, caller) => ({
  'policy.get': async () => ({
    identity: caller.identity,
    ...(await policies.describe(caller)),
    spentTodayUsd: await store.transact(caller.identity.tenant, spentToday),
  }),
});
