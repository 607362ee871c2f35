// The user's changes to the installed plugins. Each is one transaction, with the plugin's servers.
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Caller } from '@shared/domain/caller';
import { describeSource } from '@shared/domain/plugin-text';
import { ForgeError } from '@shared/errors';
import { copyLayout } from '@shared/workers/exec-plugins';
import { removeServers, saveServers } from '../mcp/manage';
import { stopInTasks, stopStarted } from '../mcp/running';
import { readServers, type SavedServer } from '../mcp/saved';
import { getProject } from '../projects/projects';
import type { Services } from '../services';
import type { Tables } from '../store/store';
import { discardPreview, findPreview, previewsOf, type Proposal, sweepCopies } from './copies';
import { placedIn } from './parts';
import { copyFolder, findPlugin, readPlugins, type SavedPlugin, writePlugins } from './saved';

/** Ends what runs for plugins that are off, and deletes the servers and copies that no plugin has any more. */
async function settle(services: Services, tenant: string): Promise<void> {
  const { store } = services;
  const [plugins, servers] = await store.transact(
    tenant,
    async (tables) => [await readPlugins(tables), await readServers(tables)] as const,
  );
  const isOwned = ({ name, plugin }: SavedServer): boolean =>
    !plugin || plugins.some(({ id, servers: names }) => id === plugin.id && names.includes(name));
  const orphans = servers.filter((server) => !isOwned(server)).map(({ id }) => id);
  await removeServers(services, tenant, (all) => all.filter(({ id }) => orphans.includes(id)));
  for (const { id, plugin } of servers) {
    if (!plugin) continue;
    if (!plugin.enabled) await stopStarted({ id });
    await stopInTasks(id, ({ placement }) => plugin.enabled && !plugin.offIn.includes(placement.projectId ?? ''));
  }
  await sweepCopies(services, tenant);
}

/** The installed version, which must be the one that the preview was compared with. */
function formerOf(all: SavedPlugin[], { plugin, formerCopyId }: Proposal): SavedPlugin | undefined {
  const former = all.find(({ name, projectId }) => name === plugin.name && projectId === plugin.projectId);
  if ((former?.copyId ?? null) === formerCopyId) return former;
  throw new ForgeError('INVALID_INPUT', 'The plugin was installed, updated or removed after this preview.', {
    detail: 'Preview the plugin again.',
    recoverable: true,
  });
}

async function savePlugin(tables: Tables, proposal: Proposal): Promise<SavedPlugin> {
  const { plugin } = proposal;
  if (plugin.projectId !== null) await getProject(tables, plugin.projectId);
  const all = await readPlugins(tables);
  const former = formerOf(all, proposal);
  const { enabled = true, offIn = [] } = former ?? {};
  const saved = { ...plugin, enabled, offIn, installedAt: new Date().toISOString() };
  await writePlugins(tables, [...all.filter((other) => other !== former), saved]);
  return saved;
}

export async function installPlugin(
  services: Services,
  caller: Caller,
  { previewId, digest }: { previewId: string; digest: string },
): Promise<SavedPlugin> {
  const { dataFolder, supervisor, audit } = services;
  const { tenant } = caller.identity;
  const { pending, proposal } = findPreview(tenant, previewId);
  const { plugin, contents, problem } = proposal;
  if (problem) throw new ForgeError('INVALID_INPUT', problem);
  const copy = copyFolder(dataFolder, tenant, plugin.copyId);
  const saving = Promise.withResolvers<SavedPlugin>();
  pending.isInstalling = true;
  try {
    // Here too, or a server's name that is taken by now would be given as the cause.
    formerOf(await services.store.transact(tenant, readPlugins), proposal);
    if (digest !== plugin.digest || digest !== (await supervisor.exec(null).call('pluginDigest', { copy }))) {
      throw new ForgeError('INVALID_INPUT', "The plugin's files are not the ones that were previewed.", {
        detail: 'Preview the plugin again.',
        recoverable: true,
      });
    }
    await writeFile(path.join(copy, copyLayout.contents), JSON.stringify(contents));
    const { id, name, commit, projectId, counts } = plugin;
    const reason = JSON.stringify({ source: describeSource(plugin), commit, digest, projectId, ...counts });
    const consent = { runId: null, action: 'plugin.accepted', resource: name, decision: 'approved', reason } as const;
    await audit.record(caller.identity, consent);
    const drafts = proposal.drafts.map((draft) => ({
      ...placedIn(path.join(copy, copyLayout.root), draft),
      plugin: { id, name, enabled: true, offIn: [] },
    }));
    await saveServers(services, caller, drafts, async (tables) => saving.resolve(await savePlugin(tables, proposal)));
    previewsOf(tenant).delete(previewId);
  } finally {
    pending.isInstalling = false;
  }
  await settle(services, tenant);
  return saving.promise;
}

export async function switchPlugin(
  services: Services,
  tenant: string,
  { name, projectId, enabled }: { name: string; projectId?: string; enabled: boolean },
): Promise<SavedPlugin> {
  const switched = await services.store.transact(tenant, async (tables) => {
    if (projectId !== undefined) await getProject(tables, projectId);
    const all = await readPlugins(tables);
    const plugin = findPlugin(all, name, projectId);
    if (projectId === undefined || plugin.projectId !== null) plugin.enabled = enabled;
    else if (enabled && !plugin.enabled) {
      throw new ForgeError('INVALID_INPUT', `The plugin "${plugin.name}" is switched off for all projects.`, {
        detail: 'Switch it on there first.',
      });
    } else plugin.offIn = [...plugin.offIn.filter((id) => id !== projectId), ...(enabled ? [] : [projectId])];
    await writePlugins(tables, all);
    return plugin;
  });
  await settle(services, tenant);
  return switched;
}

export async function keepPlugins(
  services: Services,
  tenant: string,
  choose: (all: SavedPlugin[]) => SavedPlugin[],
): Promise<void> {
  await services.store.transact(tenant, async (tables) => writePlugins(tables, choose(await readPlugins(tables))));
  await settle(services, tenant);
}

/** All of a tenant's plugins and previews, or one project's plugins and switches. */
export async function forgetPlugins(services: Services, tenant: string, projectId?: string): Promise<void> {
  if (projectId === undefined)
    for (const id of [...previewsOf(tenant).keys()]) await discardPreview(services, tenant, id);
  await keepPlugins(services, tenant, (all) =>
    all
      .filter((plugin) => projectId !== undefined && plugin.projectId !== projectId)
      .map((plugin) => ({ ...plugin, offIn: plugin.offIn.filter((id) => id !== projectId) })),
  );
}
