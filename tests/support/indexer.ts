import path from 'node:path';
import { defaultWeights } from '@shared/domain/ranking';
import type { Match, TextQuery } from '@shared/domain/search';
import { noPatterns } from '@shared/domain/shown-paths';
import type { IndexedProject, IndexerProtocol, ViewScope } from '@shared/workers/indexer';
import { onTestFinished } from 'vitest';
import { createProject, type Files, type TestProject } from './project';
import { startWorker } from './worker';

/** A real indexer process on a project. Each root has its own index. */
export async function startIndexer(project: TestProject) {
  const indexer = await startWorker<IndexerProtocol>('indexer');
  function scope(changes: Partial<IndexedProject> = {}, more: Partial<ViewScope> = {}): ViewScope {
    const { root = project.root } = changes;
    const folder = path.join(project.scratch, 'indexes', path.relative(project.scratch, root).replace(/\W/g, '-'));
    const indexed = { root, folder, ripgrepPath: '', env: project.env, excluded: [], sensitive: [], ...changes };
    return { project: indexed, patterns: noPatterns, weights: defaultWeights, task: null, ...more };
  }
  return {
    ...indexer,
    scope,
    update: (rebuild = false) => indexer.call('updateIndex', { project: scope().project, rebuild }),
    async search(query: TextQuery, view = scope()) {
      let page = await indexer.call('searchText', { scope: view, query, limit: null });
      const matches: Match[] = [...page.matches];
      while (page.next) matches.push(...(page = await indexer.call('moreMatches', { cursor: page.next })).matches);
      return matches;
    },
  };
}

export async function indexerOn(files: Files, { git = true } = {}) {
  const project = createProject(onTestFinished, files, { git });
  return { project, indexer: await startIndexer(project) };
}
