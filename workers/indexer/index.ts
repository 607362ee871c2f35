import { serveBroker } from '@shared/node/worker-runtime';
import { runHandler } from '@shared/tools';
import type { IndexerProtocol } from '@shared/workers/indexer';
import { detect } from './detection';
import { listFiles } from './file-list';
import { stopRipgrep } from './ripgrep';
import { findSecretValues } from './secret-values';
import { indexerTools } from './tools';
import { inspectTrust } from './trust';

serveBroker<IndexerProtocol>(
  () => ({
    detect: async (scope) => detect(scope.root, await listFiles(scope)),
    inspectTrust,
    findSecrets: findSecretValues,
    runTool: ({ name, args, ...scope }) => runHandler(indexerTools, name, args, scope),
  }),
  () => Promise.resolve(stopRipgrep()),
);
