import { compactOnRequest } from '../conversation/compact';
import { requireAction } from '../tasks/allowed-actions';
import type { HandlerFactory } from './context';
import { taskRequests } from './task-requests';

export const composerHandlers: HandlerFactory<'composer'> = (services, caller) => {
  const { actions } = services;
  const { about } = taskRequests(services, caller);
  return {
    async 'composer.compact'(params) {
      const request = await about(params);
      // A summary lists the changed files, and the user may have edited some.
      requireAction(await actions.refresh(request), caller.identity.role, 'send');
      return { outcome: await compactOnRequest({ ...actions.contextFor(request), caller }) };
    },
  };
};
