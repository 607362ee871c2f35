import type { Caller } from '@shared/domain/caller';
import { ForgeError } from '@shared/errors';
import { findSources } from '../models/choice';
import { environmentModel } from '../models/connection';
import { exhaustedBudget, pricesFor, requireDailyBudget } from '../policy/budget';
import type { Services } from '../services';

/** Refuses a new task whose first request the budget would refuse. */
export async function requireBudgetForTask(services: Services, caller: Caller, ownProfile?: string): Promise<void> {
  if ((await exhaustedBudget(services, caller)) === null) return;
  const [profile] = await findSources(services.store, caller, { duty: 'planner', own: ownProfile });
  const model = profile ?? environmentModel(caller);
  const prices = await pricesFor(services, caller, model, profile?.prices);
  await requireDailyBudget(services, caller, { model, prices });
}

/** A token can be revoked while its task waits for a place. */
export function requireLiveToken({ tenants }: Services, { tokenId }: Caller): void {
  if (tokenId === undefined || tenants.isValid(tokenId)) return;
  throw new ForgeError('TOOL_NOT_ALLOWED', 'The token that queued this task has been revoked.', {
    detail: 'Resume it to run it in your own name.',
    recoverable: true,
  });
}
