import { In } from 'typeorm';
import { stopInProject } from '../mcp/running';
import { createProject } from '../projects/create';
import { browseFolder } from '../projects/folders';
import { getProject, openDemoProject, openProject, trustProject } from '../projects/projects';
import { previewRemoval, removeProject } from '../projects/removal';
import { listedProjects, removedProjectIds } from '../projects/unlisted';
import type { HandlerFactory } from './context';

const newestFirst = { order: { openedAt: 'DESC' } } as const;

export const projectHandlers: HandlerFactory<'projects'> = (services, caller) => {
  const { tenant } = caller.identity;
  const { store } = services;
  return {
    'projects.open': ({ path }) => openProject(services, tenant, path),
    'projects.openDemo': () => openDemoProject(services, tenant),
    'projects.list': () =>
      store.transact(tenant, async (tables) => tables.projects.find({ id: await listedProjects(tables) }, newestFirst)),
    'projects.listRemoved': () =>
      store.transact(tenant, async (tables) =>
        tables.projects.find({ id: In(await removedProjectIds(tables)) }, newestFirst),
      ),
    'projects.create': (request) => createProject(services, caller, request),
    'projects.previewRemoval': ({ projectId }) => previewRemoval(services, caller, projectId),
    'projects.remove': async (request) => ({ warnings: await removeProject(services, caller, request) }),
    'projects.get': ({ projectId }) => store.transact(tenant, (tables) => getProject(tables, projectId)),
    'projects.trust': async ({ projectId, level }) => {
      const project = await store.transact(tenant, (tables) => trustProject(tables, projectId, level));
      if (level !== 'commands') await stopInProject(projectId);
      return project;
    },
    'projects.browse': ({ path }) => browseFolder(path),
  };
};
