import type { reviewApi } from '@shared/api/review';
import type { TaskEvent } from '@shared/domain/events';
import { ForgeError } from '@shared/errors';
import { LessThan, MoreThan } from 'typeorm';
import { sendMessage } from '../conversation/send';
import { listConversations } from '../conversation/threads';
import { listedProjects } from '../projects/unlisted';
import { fitPage, PAGE_ROWS } from '../store/paging';
import { approve, reject } from '../tasks/approvals';
import { readArtifactChunk, writeFileSides, writePatch } from '../tasks/artifacts';
import { createTask } from '../tasks/create';
import { answer, resume } from '../tasks/decisions';
import { createOnce } from '../tasks/idempotency';
import { loadRecords } from '../tasks/record';
import type { HandlerFactory } from './context';
import { taskRequests } from './task-requests';

/** A listed task costs up to two queries, and about this many ordinary ones fill a page. */
const TASKS_PER_PAGE = 25;

export const taskHandlers: HandlerFactory<
  'tasks' | 'events' | 'artifacts',
  'events.subscribe' | keyof typeof reviewApi
> = (services, caller) => {
  const { store, ledger, engine, actions } = services;
  const { tenant } = caller.identity;
  const { about, present } = taskRequests(services, caller);

  return {
    'tasks.create': async (request) => {
      const ref = await createOnce(store, caller.identity, request, async () => {
        const created = await createTask(services, caller, request);
        engine.wake(created, caller);
        return created;
      });
      return present(await ledger.read(ref));
    },
    'tasks.list': ({ projectId, cursor }) =>
      store.transact(tenant, async (tables) => {
        const before = cursor === undefined ? Number.MAX_SAFE_INTEGER : Number(cursor);
        if (!Number.isSafeInteger(before))
          throw new ForgeError('INVALID_INPUT', 'The cursor is not one that a page gave.');
        const where = { number: LessThan(before), projectId: projectId ?? (await listedProjects(tables)) };
        const rows = await tables.tasks.find(where, { order: { number: 'DESC' }, take: TASKS_PER_PAGE + 1 });
        const records = await loadRecords(tables, rows.slice(0, TASKS_PER_PAGE));
        const tasks = fitPage(records.map(present));
        return { tasks, next: rows.length > tasks.length ? String(rows[tasks.length - 1]?.number) : null };
      }),
    'tasks.conversations': (params) => store.transact(tenant, (tables) => listConversations(tables, params)),
    'tasks.get': async (params) => present(await ledger.read((await about(params)).ref)),

    'tasks.approve': async (params) =>
      present(await actions.decide('approve', await about(params), (task) => approve(task, params))),
    'tasks.reject': async (params) =>
      present(await actions.decide('reject', await about(params), (task) => reject(task, params.message ?? ''))),
    'tasks.answer': async (params) =>
      present(await actions.decide('answer', await about(params), (task) => answer(task, params.answers))),
    'tasks.send': async (params) => present(await sendMessage(actions, await about(params), params)),
    'tasks.resume': async (params) => present(await actions.decide('resume', await about(params), resume)),
    'tasks.pause': async (params) => present(await actions.pause(await about(params))),
    'tasks.cancel': async (params) => present(await actions.cancel(await about(params))),
    'tasks.apply': async ({ files, hunks, resolutions, ...params }) =>
      present(await actions.apply(await about(params), { files, hunks, resolutions })),
    'tasks.rollback': async (params) => present(await actions.rollback(await about(params))),

    'tasks.diff': async (params) => ({ artifact: await writePatch(actions.contextFor(await about(params))) }),
    'tasks.fileSides': async (params) => writeFileSides(actions.contextFor(await about(params)), params.path),
    'artifacts.read': async (params) =>
      readArtifactChunk(actions.contextFor(await about(params)), params.artifact, params.offset),

    'events.list': async (params) => {
      const where = { taskId: (await about(params)).ref.id, sequence: MoreThan(params.after) };
      const rows = await store.transact(tenant, ({ events }) =>
        events.find(where, { order: { sequence: 'ASC' }, take: PAGE_ROWS }),
      );
      return fitPage(
        rows.map(({ taskId, sequence, time, body }): TaskEvent => ({ version: 1, taskId, sequence, time, ...body })),
      );
    },
  };
};
