import { callArguments, callInput } from '../assets/call-input';
import { listAssets } from '../assets/catalog';
import { prepareCopy, readCopy, requireCopy, taskLogQuery } from '../assets/copies';
import { deleteAsset } from '../assets/deletion';
import { revealPath } from '../browsing/reveal';
import { PAGE_BYTES } from '../store/paging';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import type { CallerContext } from '../tasks/context';
import type { HandlerFactory } from './context';
import { taskRequests } from './task-requests';

export const assetsHandlers: HandlerFactory<'assets' | 'timeline'> = (services, caller) => {
  const { ledger, actions } = services;
  const { about } = taskRequests(services, caller);
  const contextOf = async (taskId: string): Promise<CallerContext> => ({
    ...actions.contextFor(await about({ taskId })),
    caller,
  });

  return {
    'assets.list': async ({ taskId, cursor }) => {
      const context = await contextOf(taskId);
      return listAssets(context, await ledger.read(context.ref), cursor);
    },
    'assets.prepare': async ({ taskId, name, words }) => prepareCopy(await contextOf(taskId), name, words),
    'assets.read': async ({ taskId, name, offset }) => readCopy(await contextOf(taskId), name, offset),
    'assets.reveal': async ({ taskId, name }) =>
      revealPath(services, caller, await requireCopy(await contextOf(taskId), name)),
    'assets.delete': async ({ taskId, name }) => {
      const context = await contextOf(taskId);
      await actions.together(caller, [context.ref], () => deleteAsset(context, name));
      return null;
    },

    'timeline.input': async ({ taskId, callId }) => ({ text: await callInput(await contextOf(taskId), callId) }),
    'timeline.arguments': async ({ taskId, callId }) => callArguments(await contextOf(taskId), callId),
    'timeline.logs': async ({ taskId, ...filter }) => {
      const context = await contextOf(taskId);
      const query = { ...taskLogQuery(context, { row: await ledger.row(context.ref) }), ...filter };
      return onceMoreIfWorkerDies(() => context.exec.call('readTaskLog', { ...query, maxBytes: PAGE_BYTES }));
    },
  };
};
