import { editPlan } from '../tasks/plan-editing';
import type { HandlerFactory } from './context';
import { taskRequests } from './task-requests';

export const plansHandlers: HandlerFactory<'plans'> = (services, caller) => {
  const { about, present } = taskRequests(services, caller);
  return {
    // Whoever may send a plan back may also edit it.
    'plans.edit': async (params) =>
      present(
        await services.actions.whileHalted('reject', await about(params), async ({ ledger, ref, policies }) => {
          const policy = await policies.resolve(caller);
          await ledger.change(ref, (task) => editPlan(task, params, policy));
        }),
      ),
  };
};
