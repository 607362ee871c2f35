import { clipEnd } from '@shared/domain/clip';
import { ForgeError, toErrorData } from '@shared/errors';
import type { SimilarChunk, ViewScope } from '@shared/workers/indexer';
import { EMBEDDING_LIMIT_MS, embedTexts, modelKey, profileEmbedder } from '../models/embedding';
import type { ModelProfileRow } from '../models/tables';
import { unlessAborted } from '../unless-aborted';
import { embeddingPass, embeddingProfileOf } from './embedding-pass';
import type { Searcher } from './scope';

/** Enough for Ollama to load a small model again. */
const RANKING_LIMIT_MS = 5000;
const RANKING_CHUNKS = 100;
/** With fewer, ranking would favour whichever files happened to be embedded first. */
const MIN_EMBEDDED_SHARE = 0.9;
/** A request says what it is about at its start. What follows is mostly logs and code, which blur its vector. */
const MAX_REQUEST_LENGTH = 2000;
/** Masked before it is clipped, so that no secret is cut in two. The longest is shorter than this. */
const MAX_MASKED_LENGTH = 20_000;

interface Query {
  text: string;
  limit: number;
  /** A person's search may wait for a model to load. */
  signal?: AbortSignal;
}

export async function searchByMeaning(
  searcher: Searcher,
  scope: ViewScope,
  profile: ModelProfileRow,
  { text, limit, signal }: Query,
): Promise<SimilarChunk[]> {
  const { redactor, supervisor } = searcher.services;
  const embedder = await profileEmbedder(profile, searcher.caller);
  const texts = [clipEnd(redactor.redact(text.trim().slice(0, MAX_MASKED_LENGTH)), MAX_REQUEST_LENGTH)];
  const request = { texts, files: [], timeLimitMs: EMBEDDING_LIMIT_MS, retries: false };
  const [vector = ''] = await embedTexts(searcher, embedder, request, signal);
  return supervisor.indexer().call('nearestChunks', { scope, model: modelKey(profile), vector, limit });
}

async function findInTime(
  searcher: Searcher,
  scope: ViewScope,
  profile: ModelProfileRow,
  text: string,
): Promise<SimilarChunk[]> {
  const patience = new AbortController();
  const { signal } = patience;
  const late = new ForgeError('MODEL_UNAVAILABLE', `Semantic search took more than ${RANKING_LIMIT_MS / 1000} s.`, {
    detail: 'Check that its server is not overloaded, or choose a smaller model.',
    recoverable: true,
  });
  const timer = setTimeout(() => patience.abort(late), RANKING_LIMIT_MS);
  const finding = searcher.services.supervisor
    .indexer()
    .call('countVectors', { folder: scope.project.folder, model: modelKey(profile) })
    .then(({ chunks, embedded }) =>
      embedded > 0 && embedded >= chunks * MIN_EMBEDDED_SHARE
        ? searchByMeaning(searcher, scope, profile, { text, limit: RANKING_CHUNKS, signal })
        : [],
    );
  return unlessAborted(signal, finding).finally(() => clearTimeout(timer));
}

/** Empty without an embedding profile, and where its model fails: ranking goes on without it. */
export async function findSimilar(searcher: Searcher, scope: ViewScope, text: string): Promise<SimilarChunk[]> {
  const { services, projectId } = searcher;
  if (scope.weights.meaning === 0 || text.trim() === '') return [];
  // The status tells of a profile that has been removed.
  const profile = await embeddingProfileOf(searcher).catch(() => null);
  if (!profile) return [];
  const job = services.embeddings.of(projectId);
  job.wake(embeddingPass(searcher));
  try {
    const similar = await findInTime(searcher, scope, profile, text);
    job.rankingError = null;
    return similar;
  } catch (error) {
    job.rankingError = toErrorData(error);
    return [];
  }
}
