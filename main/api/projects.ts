import { browseFolder } from '../projects/folders';
import { getProject, openDemoProject, openProject, trustProject } from '../projects/projects';
import { refuseViewer } from '../tasks/allowed-actions';
import type { HandlerFactory } from './context';

export const projectHandlers: HandlerFactory<'projects'> = (services, { identity: { tenant, role } }) => {
  const { store } = services;
  return {
    'projects.open': ({ path }) => openProject(services, tenant, path),
    'projects.openDemo': () => {
      refuseViewer(role, 'run the demo, which edits files');
      return openDemoProject(services, tenant);
    },
    'projects.list': () => store.transact(tenant, ({ projects }) => projects.find({}, { order: { openedAt: 'DESC' } })),
    'projects.get': ({ projectId }) => store.transact(tenant, (tables) => getProject(tables, projectId)),
    'projects.trust': ({ projectId, level }) => {
      refuseViewer(role, "change a project's trust");
      return store.transact(tenant, (tables) => trustProject(tables, projectId, level));
    },
    'projects.browse': ({ path }) => browseFolder(path),
  };
};
