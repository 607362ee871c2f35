import type { Group } from '@shared/domain/group-standing';
import { MoreThan } from 'typeorm';
import { GroupActions } from '../groups/actions';
import { findGroup } from '../groups/board';
import { splitWaitingPlan } from '../groups/found';
import { presentGroup, summarise } from '../groups/present';
import { fitPage, PAGE_ROWS } from '../store/paging';
import type { HandlerFactory } from './context';

/** Each costs the records of all its members. An older one is still reached from any of its tasks. */
const LISTED_GROUPS = 20;

export const groupsHandlers: HandlerFactory<'groups'> = (services, caller) => {
  const { store, ledger, groups } = services;
  const { tenant, role } = caller.identity;
  const act = new GroupActions(services, groups, caller);
  const present = (groupId: string): Promise<Group> =>
    store.transact(tenant, async (tables) => {
      const standing = await groups.standing(tables, tenant, groupId);
      return presentGroup(standing, await tables.boardMessages.count({ groupId: standing.row.id }), role);
    });
  const after = (groupId: string, deed: Promise<void>): Promise<Group> => deed.then(() => present(groupId));

  return {
    'groups.split': async ({ taskId, parts }) => {
      const shares = splitWaitingPlan(await ledger.read(await ledger.resolve(tenant, taskId)), parts);
      return { parts: shares.map(({ content, ...part }) => part) };
    },
    'groups.startTeam': async (request) => present(await act.start(request)),
    'groups.startAttempts': async (request) => present(await act.start(request)),
    'groups.get': ({ groupId }) => present(groupId),
    'groups.list': ({ projectId, kind }) =>
      store.transact(tenant, async (tables) => {
        const where = { ...(projectId !== undefined && { projectId }), ...(kind && { kind }) };
        const rows = await tables.groups.find(where, { order: { createdAt: 'DESC' }, take: LISTED_GROUPS });
        return { groups: await Promise.all(rows.map(({ id }) => groups.standing(tables, tenant, id).then(summarise))) };
      }),
    'groups.messages': (request) =>
      store.transact(tenant, async (tables) => {
        const where = { groupId: (await findGroup(tables, request.groupId)).id, number: MoreThan(request.after) };
        const rows = await tables.boardMessages.find(where, { order: { number: 'ASC' }, take: PAGE_ROWS });
        return fitPage(rows.map(({ groupId, ...message }) => message));
      }),
    'groups.post': ({ groupId, text }) => after(groupId, act.post(groupId, text)),
    'groups.pause': ({ groupId }) => after(groupId, act.pause(groupId)),
    'groups.resume': ({ groupId }) => after(groupId, act.resume(groupId)),
    'groups.cancel': ({ groupId }) => after(groupId, act.cancel(groupId)),
    'groups.discard': ({ groupId }) => after(groupId, act.discard(groupId)),
    'groups.land': ({ groupId }) => after(groupId, act.land(groupId)),
    'groups.undo': ({ groupId }) => after(groupId, act.undo(groupId)),
    'groups.retry': ({ groupId, number }) => after(groupId, act.retry(groupId, number)),
    'groups.accept': ({ groupId, number, seen }) => after(groupId, act.accept(groupId, number, seen)),
    'groups.pick': ({ groupId, number, seen }) => after(groupId, act.pick(groupId, number, seen)),
  };
};
