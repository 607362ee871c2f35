import type { GitAddress } from '../domain/git';
import type {
  PluginContents,
  PluginFile,
  PluginFileText,
  PluginPart,
  PluginProgress,
  PluginSource,
} from '../domain/plugin';
import type { McpEntry } from './exec-mcp';

/**
 * A copy's folder holds the plugin in `files/`, and beside it what ForgePilot has noted: the files as they were agreed to,
 * the parts, and the hooks that the manifest held itself.
 */
export const copyLayout = { root: 'files', index: 'index.json', contents: 'contents.json', hooks: 'hooks' } as const;

export interface StageParams {
  /** It does not exist yet. It also names the job. */
  copy: string;
  source: PluginSource;
  /** Null for a folder, which is copied as it is. */
  remote: (GitAddress & { protocol: string }) | null;
  env: Record<string, string>;
  /** What ssh, credential helpers and proxies read. */
  variables: Record<string, string>;
  offline: boolean;
  /** For a plugin whose manifest gives no name. */
  fallbackName: string;
}

export interface StagedPlugin extends PluginContents {
  name: string;
  version: string | null;
  description: string;
  commit: string | null;
  digest: string;
  /** They are not among the parts yet, as they may hold secrets. */
  servers: (McpEntry & Pick<PluginPart, 'digest'>)[];
  /** Relative to the copy's folder. */
  skillFolders: string[];
  hookFiles: string[];
}

/** `former` is the folder of the installed version's copy. */
export interface Copies {
  copy: string;
  former: string | null;
}

export interface ExecPluginsProtocol {
  pluginStage(params: StageParams): StagedPlugin;
  pluginProgress(params: { copy: string }): PluginProgress | null;
  /** Returns once nothing writes to the copy any more. */
  pluginStop(params: { copy: string }): null;
  /** Of the files as they are now. */
  pluginDigest(params: { copy: string }): string;
  /** Refuses an installed copy whose code has changed. */
  pluginRequireIntact(params: { copy: string }): null;
  pluginFiles(params: Copies & { offset: number }): { files: PluginFile[]; next: number | null; changed: number };
  pluginReadFile(params: Copies & { path: string; offset: number }): PluginFileText;
}
