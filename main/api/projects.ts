import { EVALUATION_PROJECT_PREFIX } from '@shared/domain/evaluation-terms';
import { Like, Not } from 'typeorm';
import { browseFolder } from '../projects/folders';
import { getProject, openDemoProject, openProject, trustProject } from '../projects/projects';
import type { HandlerFactory } from './context';

export const projectHandlers: HandlerFactory<'projects'> = (services, { identity: { tenant } }) => {
  const { store } = services;
  return {
    'projects.open': ({ path }) => openProject(services, tenant, path),
    'projects.openDemo': () => openDemoProject(services, tenant),
    'projects.list': () =>
      store.transact(tenant, ({ projects }) =>
        projects.find({ id: Not(Like(`${EVALUATION_PROJECT_PREFIX}%`)) }, { order: { openedAt: 'DESC' } }),
      ),
    'projects.get': ({ projectId }) => store.transact(tenant, (tables) => getProject(tables, projectId)),
    'projects.trust': ({ projectId, level }) =>
      store.transact(tenant, (tables) => trustProject(tables, projectId, level)),
    'projects.browse': ({ path }) => browseFolder(path),
  };
};
