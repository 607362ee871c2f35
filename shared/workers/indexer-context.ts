// SKELETON
import type { RankedFile } from '../domain/search';
import type { SimilarChunk, ViewScope } from './indexer-scope';

export interface ContextProtocol {
  rankFiles(params: { scope: ViewScope; text: string; limit: number; similar: SimilarChunk[] }): RankedFile[];
}
