import Type, { type Static } from 'typebox';
import { TenantName } from '../domain/caller';
import { MAX_SERVER_LIMIT } from '../domain/queue-terms';
import { nullable, Time } from '../domain/schema';
import { anyoneLooks, method, readerLooks } from './define';
import { UsageTotals } from './usage';

export const ServerLimit = Type.Integer({ minimum: 1, maximum: MAX_SERVER_LIMIT });

/** Tasks, and how many may run at once. */
export const QueueLoad = Type.Object({ running: Type.Integer(), queued: Type.Integer(), limit: Type.Integer() });
export type QueueLoad = Static<typeof QueueLoad>;

export const Quota = Type.Object({
  tenant: Type.String(),
  /** In UTC. */
  day: Type.String(),
  resetsAt: Time,
  /** Null where there is none, and `remainingUsd` with it. */
  budgetUsd: nullable(Type.Number()),
  spentUsd: Type.Number(),
  remainingUsd: nullable(Type.Number()),
  exceeded: Type.Boolean(),
  tasks: QueueLoad,
});
export type Quota = Static<typeof Quota>;

export const TenantUse = Type.Object({
  ...Quota.properties,
  /** Over the days that were asked for. */
  total: UsageTotals,
  /** Why the budget is not known: the tenant's policy is broken. */
  problem: nullable(Type.String()),
});
export type TenantUse = Static<typeof TenantUse>;

export const TenantsUsage = Type.Object({
  /** Every tenant for the server's owner, and for anyone else their own. */
  tenants: Type.Array(TenantUse),
  /** Of those tenants together, newest first. Days without any use are left out. */
  days: Type.Array(Type.Object({ day: Type.String(), ...UsageTotals.properties })),
  total: UsageTotals,
});
export type TenantsUsage = Static<typeof TenantsUsage>;

export const QueueStatus = Type.Object({
  /** The caller's tenant's. */
  own: QueueLoad,
  /** Null for anyone but the server's owner. */
  server: nullable(QueueLoad),
  /** Why the saved limit is not in force. */
  problem: nullable(Type.String()),
});
export type QueueStatus = Static<typeof QueueStatus>;

export const queueApi = {
  'quota.get': method({}, Quota, readerLooks),
  /** The last `days` days; 30 by default. This and the next also work while a policy is broken, and then say so. */
  'quota.usage': method(
    { days: Type.Optional(Type.Integer({ minimum: 1, maximum: 366 })), tenant: Type.Optional(TenantName) },
    TenantsUsage,
    anyoneLooks,
  ),
  'queue.status': method({}, QueueStatus, anyoneLooks),
  /** For the server's owner. Tasks that already run are left to finish. */
  'queue.setLimit': method({ limit: ServerLimit }, QueueStatus),
};
