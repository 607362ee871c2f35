import type { Caller } from '@shared/domain/caller';
import { ForgeError } from '@shared/errors';
import type { Remote } from '@shared/rpc/peer';
import type { IndexedProject, IndexerProtocol, ViewScope } from '@shared/workers/indexer';
import { findFolder } from '../projects/folders';
import { rankFiles } from '../search/context';
import { projectScope, taskScope } from '../search/scope';
import { readIndexSettings, updateIndexSettings } from '../search/settings';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import type { ApiServices, HandlerFactory } from './context';

const DEFAULT_LIMIT = 20;

function patientIndexer({ supervisor }: ApiServices): Remote<IndexerProtocol> {
  return { call: (method, params) => onceMoreIfWorkerDies(() => supervisor.indexer().call(method, params)) };
}

async function scopeOf(
  services: ApiServices,
  caller: Caller,
  { projectId, taskId }: { projectId: string; taskId?: string },
  reader: 'person' | 'task' = 'person',
): Promise<ViewScope> {
  if (taskId === undefined) return projectScope({ services, caller, projectId }, reader);
  const row = await services.ledger.row(await services.ledger.resolve(caller.identity.tenant, taskId));
  if (row.projectId === projectId) return taskScope(services, caller, row, reader);
  throw new ForgeError('INVALID_INPUT', `The task "${taskId}" belongs to another project.`, {
    detail: "Search from that project's folder.",
  });
}

export const indexHandlers: HandlerFactory<'index'> = (services, caller) => {
  const indexer = patientIndexer(services);
  const { store } = services;
  const { tenant } = caller.identity;
  const projectOf = async (projectId: string): Promise<IndexedProject> =>
    (await scopeOf(services, caller, { projectId })).project;
  return {
    'index.status': async ({ projectId }) => indexer.call('indexStatus', await projectOf(projectId)),
    'index.update': async ({ projectId, rebuild = false }) =>
      indexer.call('updateIndex', { project: await projectOf(projectId), rebuild }),
    'index.pause': async ({ projectId }) => indexer.call('pauseIndex', await projectOf(projectId)),
    'index.omitted': async ({ projectId, reason, cursor = '' }) =>
      indexer.call('listOmitted', { scope: await scopeOf(services, caller, { projectId }), reason, cursor }),
    'index.settings': ({ projectId }) => store.transact(tenant, (tables) => readIndexSettings(tables, projectId)),
    'index.configure': ({ projectId, changes }) =>
      store.transact(tenant, (tables) => updateIndexSettings(tables, projectId, changes)),
  };
};

export const searchHandlers: HandlerFactory<'search'> = (services, caller) => {
  const indexer = patientIndexer(services);
  const scope = (where: { projectId: string; taskId?: string }): Promise<ViewScope> => scopeOf(services, caller, where);
  return {
    'search.text': async ({ projectId, taskId, limit = null, ...query }) =>
      indexer.call('searchText', { scope: await scope({ projectId, taskId }), query, limit }),
    'search.more': (params) => indexer.call('moreMatches', params),
    'search.cancel': (params) => indexer.call('cancelSearch', params),
    'search.files': async ({ query, limit = DEFAULT_LIMIT, ...where }) =>
      indexer.call('findFiles', { scope: await scope(where), query, limit }),
    'search.symbols': async ({ query, limit = DEFAULT_LIMIT, ...where }) =>
      indexer.call('findSymbols', { scope: await scope(where), query, limit }),
    'search.context': async ({ text, limit = DEFAULT_LIMIT, ...where }) =>
      rankFiles(
        { services, caller, projectId: where.projectId },
        await scopeOf(services, caller, where, 'task'),
        text,
        limit,
      ),
    'search.outline': async ({ path, offset = 0, ...where }) =>
      indexer.call('outline', { scope: await scope(where), path, offset }),
    'search.preview': async ({ path, line, ...where }) =>
      indexer.call('preview', { scope: await scope(where), path, line }),
    'search.findProject': async ({ path }) => {
      const root = await findFolder(path);
      const project = await services.store.transact(caller.identity.tenant, ({ projects }) =>
        projects.first({ path: root }),
      );
      return project && { projectId: project.id };
    },
  };
};
