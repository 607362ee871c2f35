import { modeEdits } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import { tools } from '@shared/tools';
import { addFile, choose, findItem, setCap } from '../context/choices';
import { readCustomPrompt, saveCustomPrompt } from '../context/custom-prompt';
import { askAbout, findConversation, findRequests, presentRequest } from '../context/inspection';
import { refuseViewer } from '../tasks/allowed-actions';
import type { CallerContext } from '../tasks/context';
import type { HandlerFactory } from './context';

/** A request's shape names those that it offered. */
const everyTool = Object.entries(tools).map(([name, { description, parameters }]) => ({
  name,
  description,
  parameters,
}));

export const contextHandlers: HandlerFactory<'context'> = ({ actions, ledger, store }, caller) => {
  const { tenant } = caller.identity;
  async function about(taskId: string): Promise<CallerContext> {
    return { ...actions.contextFor({ caller, ref: await ledger.resolve(tenant, taskId) }), caller };
  }

  /** A viewer may steer what a viewer may run, which is a task that changes nothing. */
  async function steering(taskId: string): Promise<CallerContext> {
    const context = await about(taskId);
    const { mode, planApproved } = await ledger.row(context.ref);
    if (modeEdits(mode) || planApproved) refuseViewer(caller.identity.role, "change this task's context");
    return context;
  }

  return {
    async 'context.show'({ taskId, thread: wanted, entries: length, offset = 0 }) {
      const context = await about(taskId);
      const conversation = await findConversation(context, wanted, length);
      if (!conversation) return null;
      const { thread, threads, outlook } = conversation;
      const { role, entries } = outlook;
      const { choices, ...page } = await askAbout(context, thread, entries, (agent) =>
        agent.call('listItems', { ...outlook, offset }),
      );
      return { thread, role, threads, entries, cap: choices.cap, ...page };
    },
    'context.item': async ({ taskId, offset, ...place }) => (await findItem(await about(taskId), place, offset)).found,
    'context.choose': async ({ taskId, ...decision }) => choose(await steering(taskId), decision),
    'context.add': async ({ taskId, path, thread }) => addFile(await steering(taskId), path, thread),
    'context.cap': async ({ taskId, limit }) => setCap(await steering(taskId), limit).then(() => null),

    async 'context.requests'({ taskId, before }) {
      const { id } = await ledger.resolve(tenant, taskId);
      return (await store.transact(tenant, (tables) => findRequests(tables, id, before))).map(presentRequest);
    },
    async 'context.sent'({ taskId, number, offset = 0 }) {
      const context = await about(taskId);
      const before = number === undefined ? undefined : number + 1;
      const [row] = await store.transact(tenant, (tables) => findRequests(tables, context.ref.id, before, 1));
      if (!row?.shape || row.number !== (number ?? row.number)) {
        const message =
          number === undefined ? 'The task has no request on record.' : `The task has no request ${number}.`;
        throw new ForgeError('INVALID_INPUT', message, { detail: '"forgepilot task-context requests" lists them.' });
      }
      const [request, shape] = [presentRequest(row), row.shape];
      const offered = everyTool.filter(({ name }) => shape.tools.includes(name));
      const page = await askAbout(context, request.thread, shape.entries, (agent, key) =>
        agent.call('rebuildRequest', { key, role: request.role, tools: offered, shape, offset }),
      );
      return { request, ...page };
    },

    'context.prompt': async ({ projectId }) => ({
      text: await store.transact(tenant, (tables) => readCustomPrompt(tables, projectId)),
    }),
    'context.setPrompt': async ({ projectId, text }) => ({
      text: await store.transact(tenant, (tables) => saveCustomPrompt(tables, projectId, text)),
    }),
  };
};
