import type { SemanticStatus } from '../api/semantic';
import type { SimilarChunk, ViewScope } from './indexer-scope';

/** Chunks of one file, with enough of the text around them to recognise a secret that a chunk holds only a part of. */
export interface Excerpt {
  path: string;
  /** Goes before each chunk, and is part of its hash. */
  heading: string;
  text: string;
  /** By their offsets in `text`. */
  chunks: { hash: string; start: number; end: number }[];
}

export interface VectorCounts extends Pick<SemanticStatus, 'chunks' | 'embedded' | 'filesLeftOut' | 'diskBytes'> {
  /** False while files may have chunks that are not counted yet. */
  isSurveyed: boolean;
}

/** `model` is any text that tells one model from another. A vector is signed bytes, in base64. */
export interface SemanticProtocol {
  /** One request's worth of the chunks that lack a vector. With `looksAgain`, the watcher is not relied on. */
  nextExcerpts(params: { scope: ViewScope; model: string; maxChunks: number; looksAgain: boolean }): Excerpt[];
  /** `vectors` are by the chunk's hash. */
  storeVectors(params: { folder: string; model: string; vectors: Record<string, string> }): null;
  countVectors(params: { folder: string; model: string }): VectorCounts;
  nearestChunks(params: { scope: ViewScope; model: string; vector: string; limit: number }): SimilarChunk[];
  eraseVectors(params: { folder: string }): null;
}
