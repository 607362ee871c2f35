import type { ContextSource } from '../domain/context';
import type { RankedFile } from '../domain/search';
import type { SimilarChunk, ViewScope } from './indexer-scope';

interface RankingParams {
  scope: ViewScope;
  text: string;
  limit: number;
  /** Empty without semantic search. */
  similar: SimilarChunk[];
}

/** A file that a task is given to read. Without ranges, it is wanted from its start. */
export interface SourcePick extends Omit<RankedFile, 'score'> {
  source: ContextSource;
  score?: number;
}

/** Where a name that the request mentions is used, outside the file that defines it. */
export interface Uses {
  name: string;
  lines: { path: string; line: number; text: string }[];
}

/** What a task is first told of its project. */
export interface Orientation {
  files: RankedFile[];
  /** One folder a line. */
  map: string;
  picks: SourcePick[];
  entryPoints: string[];
  uses: Uses[];
}

export interface ContextProtocol {
  /** Best first. It waits for the text index. */
  rankFiles(params: RankingParams): RankedFile[];
  /** Ranks by what can be learnt in about `withinMs`, once the files are listed. */
  orient(params: RankingParams & { withinMs: number }): Orientation;
}
