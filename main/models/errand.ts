import type { RequestPurpose } from '@shared/api/usage';
import type { Caller } from '@shared/domain/caller';
import { ForgeError } from '@shared/errors';
import type { Remote } from '@shared/rpc/peer';
import type { AgentProtocol, ServedModel } from '@shared/workers/agent';
import { type Sender, withSharedAgent } from '../audit/departures';
import { requireDailyBudget } from '../policy/budget';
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
async function requireBudget(services: Services, caller: Caller, { choice, taskId }: ErrandTerms): Promise<void> {
  await requireDailyBudget(services, caller, choice, taskId);
  if (!choice.prices || taskId === undefined) return;
  const { tenant, role } = caller.identity;
  const cap = (await services.policies.resolve(caller)).roles[role].maxCostUsd;
  const task = await services.store.transact(tenant, ({ tasks }) => tasks.first({ id: taskId }));
  if (cap === null || !task || task.usage.costUsd < cap) return;
  throw new ForgeError('QUOTA_EXCEEDED', `This task has used the $${cap} that the role ${role} may spend on one.`, {
    detail: 'Have the cap raised.',
    recoverable: true,
  });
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
      await seat.take(announcement);
      await requireBudget(services, caller, terms);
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
