import type { QueueLoad, Quota, TenantsUsage, TenantUse } from '@shared/api/queue';
import type { Caller } from '@shared/domain/caller';
import { workingStatuses } from '@shared/domain/task-status';
import { toErrorData } from '@shared/errors';
import { In } from 'typeorm';
import { sumOf } from '../models/requests';
import { summariseUsage } from '../models/usage';
import { nextDayStart, spentToday, today } from '../policy/spending';
import type { Services } from '../services';
import { readSettings } from '../settings';
import type { Tables } from '../store/store';

export async function loadOf(tables: Tables): Promise<QueueLoad> {
  return {
    running: await tables.tasks.count({ status: In([...workingStatuses]) }),
    queued: await tables.tasks.count({ status: 'queued' }),
    limit: (await readSettings(tables)).maxRunningTasks,
  };
}

export async function quotaOf(tables: Tables, tenant: string, budgetUsd: number | null): Promise<Quota> {
  const spentUsd = await spentToday(tables);
  const remainingUsd = budgetUsd === null ? null : Math.max(budgetUsd - spentUsd, 0);
  return {
    ...{ tenant, day: today(), resetsAt: nextDayStart(), budgetUsd, spentUsd, remainingUsd },
    exceeded: remainingUsd === 0,
    tasks: await loadOf(tables),
  };
}

/** Those that the owner has added, and those that have only ever been named in an environment. */
export async function allTenants({ store, tenants }: Services, own: string): Promise<string[]> {
  const names = [own, ...tenants.list().map(({ name }) => name), ...(await store.tenantsWithUse())];
  return [...new Set(names)].sort();
}

/** Each budget is what the tenant would have in the caller's environment. One broken policy hides no other tenant. */
export async function usageOf(
  { store, policies }: Services,
  caller: Caller,
  names: string[],
  dayCount?: number,
): Promise<TenantsUsage> {
  const tenants: TenantUse[] = [];
  const used: TenantsUsage['days'] = [];
  for (const tenant of names) {
    const { budget, problem } = await policies.resolve({ ...caller, identity: { ...caller.identity, tenant } }).then(
      (policy) => ({ budget: policy.tenantDailyBudgetUsd, problem: null }),
      (error: unknown) => ({ budget: null, problem: toErrorData(error).message }),
    );
    await store.transact(tenant, async (tables) => {
      const { total, days } = await summariseUsage(tables, dayCount);
      tenants.push({ ...(await quotaOf(tables, tenant, budget)), total, problem });
      used.push(...days);
    });
  }
  const days = [...Map.groupBy(used, ({ day }) => day)]
    .map(([day, parts]) => ({ day, ...sumOf(parts) }))
    .sort((one, other) => other.day.localeCompare(one.day));
  return { tenants, days, total: sumOf(days) };
}
