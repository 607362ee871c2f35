import type { ProjectSettings } from '@shared/domain/project-setting-table';
import { revealPath } from '../browsing/reveal';
import { describeInstallation, makeArchive, readArchive } from '../data/archives';
import { eraseEverything, previewErase } from '../data/erase';
import { dataJobs } from '../data/job';
import { archiveFile, measureData } from '../data/places';
import { applyRetention, previewRetention } from '../data/retention';
import { stopInTasks } from '../mcp/running';
import { findServer, readServers } from '../mcp/saved';
import { serverSwitches } from '../mcp/switches';
import { exportProject, importProject, previewExport, previewImport } from '../projects/project-file';
import { readProjectSettings, updateProjectSettings } from '../projects/settings';
import type { HandlerFactory } from './context';

export const dataHandlers: HandlerFactory<'data' | 'projectSettings'> = (services, caller) => {
  const { store, supervisor, dataFolder } = services;
  const { tenant } = caller.identity;

  /** As under Extensions, a server that is switched off ends at once in the tasks that run it. */
  async function withServersStopped(settings: ProjectSettings): Promise<ProjectSettings> {
    for (const { id, switches } of await store.transact(tenant, readServers))
      await stopInTasks(id, ({ placement }) => serverSwitches(switches, placement.projectId).enabled);
    return settings;
  }

  async function update(projectId: string, changes: Partial<ProjectSettings>): Promise<ProjectSettings> {
    const settings = await store.transact(tenant, async (tables) => {
      // A file may name others' servers. Here, a misspelt name would leave on the one that was meant.
      for (const name of changes.mcpServersOff ?? []) findServer(await readServers(tables), name, projectId);
      return updateProjectSettings(tables, projectId, changes);
    });
    return withServersStopped(settings);
  }

  return {
    'data.about': describeInstallation,
    'data.usage': () => measureData(services, caller.identity),
    'data.reveal': () => revealPath(services, caller, dataFolder),
    'data.progress'() {
      const job = dataJobs.get(tenant);
      if (job?.archive) return supervisor.exec(null).call('archiveProgress', { file: job.archive });
      return job ? { done: job.done, total: job.total } : null;
    },
    'data.archive': ({ kind }) => makeArchive(services, caller, kind),
    'data.readArchive': ({ kind, offset }) => readArchive(archiveFile(dataFolder, tenant, kind), offset),
    'data.discardArchive': ({ kind }) =>
      supervisor.exec(null).call('removePaths', { paths: [archiveFile(dataFolder, tenant, kind)] }),
    'data.previewRetention': ({ days }) => previewRetention(services, caller, days),
    'data.applyRetention': ({ days }) => applyRetention(services, caller, days),
    'data.previewErase': () => previewErase(services, caller),
    'data.erase': (consent) => eraseEverything(services, caller, consent),

    'projectSettings.get': ({ projectId }) =>
      store.transact(tenant, (tables) => readProjectSettings(tables, projectId)),
    'projectSettings.update': ({ projectId, changes }) => update(projectId, changes),
    'projectSettings.previewExport': ({ projectId }) => previewExport(services, tenant, projectId),
    'projectSettings.export': (request) => exportProject(services, tenant, request),
    'projectSettings.previewImport': (request) => previewImport(services, tenant, request),
    'projectSettings.import': (request) => importProject(services, tenant, request).then(withServersStopped),
  };
};
