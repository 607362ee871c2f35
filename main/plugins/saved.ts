import path from 'node:path';
import type { Plugin } from '@shared/domain/plugin';
import { MAX_PLUGINS } from '@shared/domain/plugin-terms';
import { ForgeError } from '@shared/errors';
import { tenantFolder } from '@shared/node/tenant-folders';
import { readServers, writeServers } from '../mcp/saved';
import { readValue, writeUnlessEmpty } from '../store/saved-values';
import type { Tables } from '../store/store';

const ROW_NAME = 'plugins';

export interface SavedPlugin extends Plugin {
  /** It outlasts an update. */
  id: string;
  /** Names the folder of this version. An update gets another, so the row alone decides which one counts. */
  copyId: string;
  /** The projects in which one of the user's own is switched off. */
  offIn: string[];
  /** Relative to the copy's folder. */
  skillFolders: string[];
  hookFiles: string[];
  /** The names of its MCP servers. */
  servers: string[];
}

export function readPlugins(tables: Tables): Promise<SavedPlugin[]> {
  return readValue(tables, ROW_NAME, []);
}

/** Their servers follow in the same transaction, so none runs for a plugin that is off, replaced or gone. */
export async function writePlugins(tables: Tables, plugins: SavedPlugin[]): Promise<void> {
  if (plugins.length > MAX_PLUGINS) {
    throw new ForgeError('INVALID_INPUT', `At most ${MAX_PLUGINS} plugins can be installed.`, {
      detail: 'Remove one first.',
    });
  }
  await writeUnlessEmpty(tables, ROW_NAME, plugins);

  const servers = await readServers(tables);
  for (const { name, plugin: link } of servers) {
    if (!link) continue;
    const owner = plugins.find(({ id, servers }) => id === link.id && servers.includes(name));
    const namesakes = plugins.filter((other) => owner?.projectId === null && other.name === owner.name);
    link.enabled = owner?.enabled ?? false;
    link.offIn = [...(owner?.offIn ?? []), ...namesakes.flatMap(({ projectId }) => projectId ?? [])];
  }
  await writeServers(tables, servers);
}

/** By name. A project's own takes the place of the user's of that name. */
export function pluginsOf(all: SavedPlugin[], projectId: string | undefined): SavedPlugin[] {
  const projects = all.filter((plugin) => plugin.projectId === projectId);
  const users = all.filter((plugin) => plugin.projectId === null && !projects.some(({ name }) => name === plugin.name));
  return [...users, ...projects].sort((one, other) => one.name.localeCompare(other.name, 'en'));
}

export function findPlugin(all: SavedPlugin[], name: string, projectId: string | undefined): SavedPlugin {
  const plugins = pluginsOf(all, projectId);
  const found = plugins.find((plugin) => plugin.name === name.toLowerCase());
  if (found) return found;
  const names = plugins.map((plugin) => plugin.name).join(', ');
  throw new ForgeError('INVALID_INPUT', `There is no plugin "${name}".`, {
    detail: names ? `Choose from: ${names}.` : 'Install one with "forgepilot plugins install".',
  });
}

export const isEnabledIn = ({ enabled, offIn }: SavedPlugin, projectId: string | undefined): boolean =>
  enabled && !offIn.includes(projectId ?? '');

export function presentPlugin(plugin: SavedPlugin, projectId: string | undefined): Plugin {
  const { id, copyId, offIn, skillFolders, hookFiles, servers, ...shown } = plugin;
  return { ...shown, enabled: isEnabledIn(plugin, projectId) };
}

export const pluginsFolder = (dataFolder: string, tenant: string): string =>
  tenantFolder(dataFolder, 'plugins', tenant);

export const copyFolder = (dataFolder: string, tenant: string, copyId: string): string =>
  path.join(pluginsFolder(dataFolder, tenant), copyId);
