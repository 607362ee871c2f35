import type { reviewApi } from '@shared/api/review';
import type { BrokerProtocol } from '@shared/api';
import type { Caller } from '@shared/domain/caller';
import type { Handlers } from '@shared/rpc/peer';
import { describeConflict, previewRollback } from '../tasks/artifacts';
import { presentCheckpoint, restoreFile, rewind } from '../tasks/checkpoints';
import { startRecheck, startUpdate } from '../tasks/decisions';
import { reapplyTask } from '../tasks/user-files';
import type { ApiServices } from './context';
import { taskRequests } from './task-requests';

export function reviewHandlers(
  services: ApiServices,
  caller: Caller,
): Pick<Handlers<BrokerProtocol>, keyof typeof reviewApi> {
  const { store, actions } = services;
  const { about, present } = taskRequests(services, caller);
  return {
    'tasks.refresh': async (params) => present(await actions.refresh(await about(params))),
    'tasks.choose': async (params) => present(await actions.choose(await about(params), params.excluded)),
    'tasks.recheck': async (params) => present(await actions.decide('recheck', await about(params), startRecheck)),
    'tasks.update': async (params) => present(await actions.decide('update', await about(params), startUpdate)),
    'tasks.restore': async (params) =>
      present(
        await actions.whileHalted('restore', await about(params), (context) => restoreFile(context, params.path)),
      ),
    'tasks.rewind': async (params) =>
      present(
        await actions.whileHalted('rewind', await about(params), (context) => rewind(context, params.checkpoint)),
      ),
    'tasks.reapply': async (params) =>
      present(
        await actions.whileHalted('reapply', await about(params), async (context) =>
          reapplyTask(context, await context.ledger.read(context.ref)),
        ),
      ),

    'tasks.checkpoints': async (params) => {
      const { tenant, id: taskId } = (await about(params)).ref;
      const rows = await store.transact(tenant, ({ checkpoints }) =>
        checkpoints.find({ taskId }, { order: { number: 'ASC' } }),
      );
      return rows.map(presentCheckpoint);
    },
    'tasks.conflict': async (params) => describeConflict(actions.contextFor(await about(params)), params.path),
    'tasks.previewRollback': async (params) => previewRollback(actions.contextFor(await about(params))),
  };
}
