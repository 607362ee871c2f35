import { ForgeError } from '@shared/errors';
import type { Copies } from '@shared/workers/exec-plugins';
import { discardPreview, findPreview, previewsOf } from '../plugins/copies';
import { installPlugin, keepPlugins, switchPlugin } from '../plugins/manage';
import { readContents } from '../plugins/parts';
import { previewPlugin } from '../plugins/preview';
import { copyFolder, findPlugin, pluginsOf, presentPlugin, readPlugins, type SavedPlugin } from '../plugins/saved';
import { getProject } from '../projects/projects';
import type { HandlerFactory } from './context';

export const pluginsHandlers: HandlerFactory<'plugins'> = (services, caller) => {
  const { store, supervisor, dataFolder } = services;
  const { tenant } = caller.identity;
  const folderOf = (copyId: string): string => copyFolder(dataFolder, tenant, copyId);

  function readAll(projectId: string | undefined): Promise<SavedPlugin[]> {
    return store.transact(tenant, async (tables) => {
      if (projectId !== undefined) await getProject(tables, projectId);
      return readPlugins(tables);
    });
  }

  function copiesOf(previewId: string): Copies {
    const { plugin, formerCopyId } = findPreview(tenant, previewId).proposal;
    return { copy: folderOf(plugin.copyId), former: formerCopyId === null ? null : folderOf(formerCopyId) };
  }

  return {
    'plugins.list': async ({ projectId }) => ({
      plugins: pluginsOf(await readAll(projectId), projectId).map((plugin) => presentPlugin(plugin, projectId)),
    }),
    'plugins.get': async ({ name, projectId }) => {
      const plugin = findPlugin(await readAll(projectId), name, projectId);
      const contents = await readContents(folderOf(plugin.copyId));
      if (contents) return { ...presentPlugin(plugin, projectId), ...contents };
      throw new ForgeError('INVALID_INPUT', `The files of the plugin "${plugin.name}" are gone.`, {
        detail: 'Remove it, and install it again.',
      });
    },

    'plugins.preview': async ({ projectId, ...request }) => {
      if (projectId !== undefined) await readAll(projectId);
      return previewPlugin(services, caller, { ...request, projectId: projectId ?? null });
    },
    'plugins.previewUpdate': async ({ previewId, ref, ...named }) => {
      const { name, projectId, source } = findPlugin(await readAll(named.projectId), named.name, named.projectId);
      return previewPlugin(services, caller, {
        previewId,
        name,
        projectId,
        source: { ...source, ...(ref && { ref }) },
      });
    },
    'plugins.progress': ({ previewId }) => {
      const pending = previewsOf(tenant).get(previewId);
      return pending ? supervisor.exec(null).call('pluginProgress', { copy: folderOf(pending.copyId) }) : null;
    },
    'plugins.files': async ({ previewId, offset = 0 }) => {
      const { files, next } = await supervisor.exec(null).call('pluginFiles', { ...copiesOf(previewId), offset });
      return { files, next };
    },
    'plugins.readFile': ({ previewId, path, offset = 0 }) =>
      supervisor.exec(null).call('pluginReadFile', { ...copiesOf(previewId), path, offset }),
    'plugins.discard': ({ previewId }) => discardPreview(services, tenant, previewId).then(() => null),
    'plugins.install': async (consent) => presentPlugin(await installPlugin(services, caller, consent), undefined),

    'plugins.setEnabled': async (request) =>
      presentPlugin(await switchPlugin(services, tenant, request), request.projectId),
    'plugins.remove': async ({ name, projectId }) => {
      await keepPlugins(services, tenant, (all) => {
        const doomed = findPlugin(all, name, projectId);
        return all.filter((plugin) => plugin !== doomed);
      });
      return null;
    },
  };
};
