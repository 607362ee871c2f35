import { keepHeapSmall } from '@shared/node/small-heap';
import { serveBroker } from '@shared/node/worker-runtime';
import { runHandler } from '@shared/tools';
import type { IndexerProtocol } from '@shared/workers/indexer';
import { briefHandlers } from './brief';
import { browsingHandlers } from './browsing';
import { contextHandlers } from './context';
import { detect } from './detection';
import { listFiles } from './file-list';
import { findFiles } from './file-names';
import { closeIndex, closeIndexes, openedIndex, startAgain, withIndex, withView } from './indexes';
import { atUsualPriority } from './low-priority';
import { stopRipgrep } from './ripgrep';
import { findSecretValues } from './secret-values';
import { semanticHandlers } from './semantic';
import { listOmitted, statusOf } from './status';
import { findSymbols, outlinePage } from './symbols';
import { cancelSearch, moreMatches, startSearch } from './text/pager';
import { previewOf } from './text/preview';
import { indexerTools } from './tools';
import { inspectTrust } from './trust';

// A look at every file makes much short-lived garbage.
keepHeapSmall();

serveBroker<IndexerProtocol>(
  () => ({
    detect: (scope) => atUsualPriority(async () => detect(scope.root, await listFiles(scope))),
    inspectTrust,
    findSecrets: (scope) => atUsualPriority(() => findSecretValues(scope)),
    runTool: ({ scope, name, args }) =>
      atUsualPriority(() => withView(scope, (view) => runHandler(indexerTools, name, args, view))),

    indexStatus: (project) => withIndex(project, (index) => index.attend().then(() => statusOf(index))),
    peekIndex: async ({ folder }) => (await openedIndex(folder)?.then(statusOf)) ?? null,
    async updateIndex({ project, rebuild }) {
      if (rebuild) startAgain(await withIndex(project, (index) => Promise.resolve(index)));
      return withIndex(project, (index) => index.update().then(() => statusOf(index)));
    },
    pauseIndex: (project) => withIndex(project, (index) => index.pause().then(() => statusOf(index))),
    closeIndex: ({ folder }) => closeIndex(folder),
    listOmitted: ({ scope, reason, cursor }) => withView(scope, (view) => listOmitted(view, reason, cursor)),

    searchText: ({ scope, query, limit }) => withView(scope, (view) => startSearch(view, query, limit)),
    moreMatches: ({ cursor }) => moreMatches(cursor),
    cancelSearch: ({ cursor }) => (cancelSearch(cursor), null),
    findFiles: ({ scope, query, limit }) => withView(scope, (view) => findFiles(view, query, limit)),
    findSymbols: ({ scope, query, limit }) => withView(scope, (view) => findSymbols(view, query, limit)),
    outline: ({ scope, path, offset }) => withView(scope, (view) => outlinePage(view, view.require(path), offset)),
    preview: ({ scope, path, line }) => withView(scope, (view) => previewOf(view, path, line)),
    ...briefHandlers,
    ...browsingHandlers,
    ...contextHandlers,
    orient: (request) => atUsualPriority(() => contextHandlers.orient(request)),
    ...semanticHandlers,
  }),
  () => (stopRipgrep(), closeIndexes()),
);
