// SKELETON
import type { SimilarChunk, ViewScope } from '@shared/workers/indexer';
import type { Searcher } from './scope';

/** Empty without an embedding profile, and where its model fails: ranking goes on without it. */
export function findSimilar(_searcher: Searcher, _scope: ViewScope, _text: string): Promise<SimilarChunk[]> {
  return Promise.resolve([]);
}
