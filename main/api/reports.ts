import { buildReport } from '../modes/report';
import { learnSecrets } from '../tasks/secrets';
import type { HandlerFactory } from './context';
import { taskRequests } from './task-requests';

export const reportsHandlers: HandlerFactory<'reports'> = (services, caller) => {
  const { ledger, actions } = services;
  const { about, present } = taskRequests(services, caller);
  return {
    'reports.get': async (params) => {
      const request = await about(params);
      const record = await ledger.read(request.ref);
      // The broker may have been restarted since the task ran.
      await learnSecrets(actions.contextFor(request), record);
      return buildReport(present(record), ledger.redactor);
    },
  };
};
