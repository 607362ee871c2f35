import { existsSync } from 'node:fs';
import type { IndexHealth } from '@shared/api/home';
import { In } from 'typeorm';
import { indexFolder } from '../tasks/context';
import type { HandlerFactory } from './context';

/** Requests that the user stopped say nothing about a model, and this many in a row are rare. */
const REQUESTS_LOOKED_AT = 10;

export const homeHandlers: HandlerFactory<'home'> = ({ store, supervisor, dataFolder }, { identity: { tenant } }) => {
  async function healthOf(projectId: string): Promise<IndexHealth> {
    const folder = indexFolder(dataFolder, projectId);
    const isIndexing = supervisor.list().some(({ kind }) => kind === 'indexer');
    const status = isIndexing ? await supervisor.indexer().call('peekIndex', { folder }) : null;
    return { projectId, status, isStored: existsSync(folder) };
  }

  return {
    'home.indexes': async ({ projectIds }) => {
      const own = await store.transact(tenant, ({ projects }) => projects.find({ id: In(projectIds) }));
      return Promise.all(projectIds.filter((projectId) => own.some(({ id }) => id === projectId)).map(healthOf));
    },
    'home.lastRequest': async ({ model }) => {
      const latest = await store.transact(tenant, ({ modelRequests }) =>
        modelRequests.find({ model }, { order: { number: 'DESC' }, take: REQUESTS_LOOKED_AT }),
      );
      const last = latest.find(({ errorCode }) => errorCode !== 'CANCELLED');
      return last ? { startedAt: last.startedAt, errorCode: last.errorCode } : null;
    },
  };
};
