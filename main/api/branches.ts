import { isPickCutShort } from '@shared/domain/ways-out';
import { cherryPickTask, finishCherryPick } from '../branches/cherry-pick';
import { commitTask, exportPatch, keepBranch, previewCommit, requireBranch } from '../branches/commits';
import type { ActionRequest } from '../tasks/actions';
import { requireAction } from '../tasks/allowed-actions';
import type { HandlerFactory } from './context';
import { taskRequests } from './task-requests';

export const branchHandlers: HandlerFactory<'branches'> = (services, caller) => {
  const { ledger, engine, actions } = services;
  const { about, present } = taskRequests(services, caller);

  async function aboutCommit(params: Parameters<typeof about>[0]): Promise<ActionRequest> {
    const request = await about(params);
    requireBranch(await ledger.row(request.ref));
    return request;
  }

  return {
    'branches.exportPatch': async (params) => ({
      artifact: await exportPatch(actions.contextFor(await about(params))),
    }),
    'branches.previewCommit': async (params) => {
      const request = await aboutCommit(params);
      requireAction(await ledger.read(request.ref), caller.identity.role, 'commit');
      return previewCommit(actions.contextFor(request));
    },
    'branches.commit': async (params) =>
      present(
        await actions.whileHalted('commit', await aboutCommit(params), async (context) => {
          await commitTask(context, params.message);
        }),
      ),
    'branches.keep': async (params) =>
      present(
        await actions.whileHalted('commit', await aboutCommit(params), async (context) => {
          await keepBranch(context, params.message);
          engine.forget(context.ref);
        }),
      ),
    'branches.cherryPick': async (params) => {
      const request = await aboutCommit(params);
      // Such a task counts as applied. Whoever may take that back may also finish it.
      if (isPickCutShort(present(await ledger.read(request.ref)))) {
        return present(await actions.whileHalted('rollback', request, finishCherryPick));
      }
      return present(
        await actions.whileHalted('commit', request, async (context) => {
          await cherryPickTask(context, params.message);
          engine.forget(context.ref);
        }),
      );
    },
  };
};
