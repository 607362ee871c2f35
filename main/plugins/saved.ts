import path from 'node:path';
import type { PluginSource } from '@shared/domain/plugin';
import type { Tables } from '../store/store';

const ROW_NAME = 'plugins';

export interface SavedPlugin {
  /** It outlasts an update. */
  id: string;
  /** Names the folder of this version. An update gets another, so the row alone decides which one counts. */
  copyId: string;
  name: string;
  /** Null for one that all of the user's projects have. */
  projectId: string | null;
  enabled: boolean;
  /** The projects in which one of the user's own is switched off. */
  offIn: string[];
  source: PluginSource;
  commit: string | null;
  digest: string;
  installedAt: string;
  /** Relative to the copy's folder. */
  skillFolders: string[];
  hookFiles: string[];
}

export async function readPlugins({ settings }: Tables): Promise<SavedPlugin[]> {
  return ((await settings.first({ name: ROW_NAME }))?.value ?? []) as SavedPlugin[];
}

/** By name. A project's own takes the place of the user's of that name. */
export function pluginsOf(all: SavedPlugin[], projectId: string | undefined): SavedPlugin[] {
  const projects = all.filter((plugin) => plugin.projectId === projectId);
  const users = all.filter((plugin) => plugin.projectId === null && !projects.some(({ name }) => name === plugin.name));
  return [...users, ...projects].sort((one, other) => one.name.localeCompare(other.name, 'en'));
}

export const isEnabledIn = ({ enabled, offIn }: SavedPlugin, projectId: string | undefined): boolean =>
  enabled && !offIn.includes(projectId ?? '');

export const pluginsFolder = (dataFolder: string, tenant: string): string => path.join(dataFolder, 'plugins', tenant);

export const copyFolder = (dataFolder: string, tenant: string, copyId: string): string =>
  path.join(pluginsFolder(dataFolder, tenant), copyId);
