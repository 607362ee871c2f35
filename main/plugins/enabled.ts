import path from 'node:path';
import { copyLayout } from '@shared/workers/exec-plugins';
import type { Services } from '../services';
import { copyFolder, isEnabledIn, pluginsOf, readPlugins } from './saved';

/** The user has agreed to all of it, so its skills and hooks need no further consent. All paths are absolute. */
export interface EnabledPlugin {
  name: string;
  /** What `${CLAUDE_PLUGIN_ROOT}` stands for. */
  folder: string;
  digest: string;
  /** Null for one that all of the user's projects have. */
  projectId: string | null;
  /** Each holds one folder for each skill, or is a skill itself. */
  skillFolders: string[];
  /** Each is JSON with a "hooks" object. */
  hookFiles: string[];
}

export async function enabledPlugins(
  { store, dataFolder }: Pick<Services, 'store' | 'dataFolder'>,
  tenant: string,
  projectId: string | undefined,
): Promise<EnabledPlugin[]> {
  const plugins = pluginsOf(await store.transact(tenant, readPlugins), projectId);
  return plugins
    .filter((plugin) => isEnabledIn(plugin, projectId))
    .map((plugin) => {
      const inCopy = (relative: string): string => path.join(copyFolder(dataFolder, tenant, plugin.copyId), relative);
      return {
        name: plugin.name,
        folder: inCopy(copyLayout.root),
        digest: plugin.digest,
        projectId: plugin.projectId,
        skillFolders: plugin.skillFolders.map(inCopy),
        hookFiles: plugin.hookFiles.map(inCopy),
      };
    });
}
