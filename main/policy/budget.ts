import type { Caller } from '@shared/domain/caller';
import type { Prices } from '@shared/domain/model';
import { ForgeError } from '@shared/errors';
import type { ServedModel } from '@shared/workers/agent';
import type { Services } from '../services';
import { higherPrices } from './fragment';
import { findPrices, nextDayStart, spentToday } from './spending';

type BudgetServices = Pick<Services, 'store' | 'policies' | 'audit'>;
type ModelName = Pick<ServedModel, 'baseUrl' | 'model'>;

/** A tenant can edit its own profiles, so the policy's prices for a model are the least that it is charged. */
export async function pricesFor(
  { store, policies }: Pick<Services, 'store' | 'policies'>,
  caller: Caller,
  model: ModelName,
  own?: Prices | null,
): Promise<Prices | null> {
  const saved = own ?? (await store.transact(caller.identity.tenant, (tables) => findPrices(tables, model)));
  const { prices = {} } = await policies.resolve(caller);
  const fixed = Object.entries(prices).filter(([name]) => name === model.model.toLowerCase());
  return fixed.reduce<Prices | null>((highest, [, least]) => higherPrices(least, highest), saved);
}

export function budgetUsedUp(budget: number): ForgeError {
  return new ForgeError('QUOTA_EXCEEDED', `The policy's daily budget of $${budget} is used up.`, {
    detail: 'Wait for the next day in UTC, or have the budget raised.',
    recoverable: true,
    context: { budgetUsd: budget, resetsAt: nextDayStart() },
  });
}

/** The refusal stands even if it cannot be recorded. */
export async function recordOverBudget(
  { audit }: BudgetServices,
  { identity }: Caller,
  budget: number,
  { taskId, model }: { taskId?: string; model: string },
): Promise<void> {
  const { code, message } = budgetUsedUp(budget);
  await audit.tryRecord(identity, {
    runId: taskId ?? null,
    action: 'quota.dailyBudget',
    resource: model,
    decision: 'deny',
    reason: `${code}: ${message}`,
  });
}

/** The day's budget if it is used up, and otherwise null. */
export async function exhaustedBudget({ store, policies }: BudgetServices, caller: Caller): Promise<number | null> {
  const { tenantDailyBudgetUsd: budget } = await policies.resolve(caller);
  return budget !== null && (await store.transact(caller.identity.tenant, spentToday)) >= budget ? budget : null;
}

/** A model without prices costs nothing that we know of, so it goes on when the money is used up. */
export async function requireDailyBudget(
  services: BudgetServices,
  caller: Caller,
  { model: { model }, prices }: { model: ModelName; prices: Prices | null },
  taskId?: string,
): Promise<void> {
  const budget = prices && (await exhaustedBudget(services, caller));
  if (budget === null) return;
  await recordOverBudget(services, caller, budget, { taskId, model });
  throw budgetUsedUp(budget);
}
