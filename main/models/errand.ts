import type { RequestPurpose } from '@shared/api/usage';
import type { Caller } from '@shared/domain/caller';
import { ForgeError } from '@shared/errors';
import type { Remote } from '@shared/rpc/peer';
import type { AgentProtocol, ServedModel } from '@shared/workers/agent';
import { type Sender, withSharedAgent } from '../audit/departures';
import { spentToday } from '../policy/spending';
import type { Services } from '../services';
import type { Choice } from './choice';
import { recordRequest } from './requests';
import { Seat } from './seat';

export interface ErrandTerms extends Pick<Sender, 'caller' | 'action' | 'files' | 'signal' | 'onProgress'> {
  choice: Choice;
  purpose: RequestPurpose;
  /** The task that pays for it. */
  taskId?: string;
}

/** A model without prices costs nothing that we know of, so it goes on when the money is used up. */
async function requireBudget(
  { store, policies }: Services,
  caller: Caller,
  { choice, taskId }: ErrandTerms,
): Promise<void> {
  if (!choice.prices) return;
  const { tenant, role } = caller.identity;
  const { tenantDailyBudgetUsd: budget, roles } = await policies.resolve(caller);
  const cap = roles[role].maxCostUsd;
  const { today, task } = await store.transact(tenant, async (tables) => ({
    today: await spentToday(tables),
    task: taskId === undefined ? null : await tables.tasks.first({ id: taskId }),
  }));
  const exceeded = (message: string, detail: string): ForgeError =>
    new ForgeError('QUOTA_EXCEEDED', message, { detail, recoverable: true });
  if (budget !== null && today >= budget) {
    const detail = 'Wait for the next day in UTC, or have the budget raised.';
    throw exceeded(`The policy's daily budget of $${budget} is used up.`, detail);
  }
  if (cap !== null && task && task.usage.costUsd >= cap)
    throw exceeded(`This task has used the $${cap} that the role ${role} may spend on one.`, 'Have the cap raised.');
}

/** Work for the shared agent on one model: within the budget and the model's concurrency, audited and counted. */
export async function runErrand<Value>(
  services: Services,
  terms: ErrandTerms,
  work: (agent: Remote<AgentProtocol>, model: ServedModel) => Promise<Value>,
): Promise<Value> {
  const { caller, choice, purpose, taskId } = terms;
  const { tenant } = caller.identity;
  const seat = new Seat(tenant, choice.profile);
  const sender: Sender = {
    ...terms,
    runId: taskId,
    async admit(announcement) {
      await requireBudget(services, caller, terms);
      await seat.take(announcement);
    },
    onReport(report) {
      seat.leave();
      return recordRequest(services, { tenant, choice, purpose, taskId }, report);
    },
  };
  await requireBudget(services, caller, terms);
  try {
    return await withSharedAgent(services, sender, (agent, ticket) => work(agent, { ...choice.model, ticket }));
  } finally {
    seat.close();
  }
}
