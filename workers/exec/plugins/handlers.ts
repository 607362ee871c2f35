import type { Handlers } from '@shared/rpc/peer';
import type { ExecPluginsProtocol } from '@shared/workers/exec-plugins';
import { requireIntact } from './intact';

export const pluginsHandlers: Handlers<ExecPluginsProtocol> = {
  pluginStage: async (request) => (await import('./stage')).stagePlugin(request),
  pluginProgress: async ({ copy }) => (await import('./stage')).progressOf(copy),
  pluginStop: async ({ copy }) => (await import('./stage')).stopStaging(copy),
  pluginDigest: async ({ copy }) => (await import('./stage')).digestOfCopy(copy),
  pluginRequireIntact: ({ copy }) => requireIntact(copy),
  pluginFiles: async (request) => (await import('./compare')).listFiles(request),
  pluginReadFile: async (request) => (await import('./compare')).readFile(request),
};
