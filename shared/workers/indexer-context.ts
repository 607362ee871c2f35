import type { RankedFile } from '../domain/search';
import type { SimilarChunk, ViewScope } from './indexer-scope';

interface RankingParams {
  scope: ViewScope;
  text: string;
  limit: number;
  /** Empty without semantic search. */
  similar: SimilarChunk[];
}

/** What a task is first told of its project. */
export interface Orientation {
  files: RankedFile[];
  /** One folder a line. */
  map: string;
}

export interface ContextProtocol {
  /** Best first. It waits for the text index. */
  rankFiles(params: RankingParams): RankedFile[];
  /** Ranks by what can be learnt in about `withinMs`, once the files are listed. */
  orient(params: RankingParams & { withinMs: number }): Orientation;
}
