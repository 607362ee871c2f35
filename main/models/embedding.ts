import type { Caller } from '@shared/domain/caller';
import type { Prices } from '@shared/domain/model';
import { type ErrorCode, toErrorData } from '@shared/errors';
import type { EmbeddingRequest, ServedModel, Usage } from '@shared/workers/agent';
import { pricesFor } from '../policy/budget';
import type { Services } from '../services';
import { isModelFailure } from './choice';
import { profileModel, secretsOf } from './connection';
import { runErrand } from './errand';
import { recordRequest } from './requests';
import type { ModelProfileRow } from './tables';

/** Loading a local model from a slow disk takes a minute or two, and so can a batch on a CPU. */
export const EMBEDDING_LIMIT_MS = 180_000;

export interface Embedder {
  model: ServedModel;
  prices: Prices | null;
  profile?: ModelProfileRow;
}

/** Two servers may give one name to different models. */
export function modelKey({ baseUrl, model }: Pick<ServedModel, 'baseUrl' | 'model'>): string {
  return `${baseUrl} ${model}`;
}

export async function profileEmbedder(profile: ModelProfileRow, caller: Caller): Promise<Embedder> {
  return { model: await profileModel(profile, caller), prices: profile.prices, profile };
}

/** Once the signal is aborted nothing more is sent, not even a retry: the agent's ticket ends with the wait. */
export async function embedTexts(
  { services, caller }: { services: Services; caller: Caller },
  embedder: Embedder,
  request: EmbeddingRequest,
  signal?: AbortSignal,
): Promise<string[]> {
  const choice = {
    profile: null,
    ...embedder,
    prices: await pricesFor(services, caller, embedder.model, embedder.prices),
  };
  for (const secret of secretsOf(choice.model, choice.profile)) services.redactor.remember(secret);
  const origin = { tenant: caller.identity.tenant, choice, purpose: 'embedding' } as const;
  const start = performance.now();
  // The agent reports on chat requests alone, so a batch is recorded here, as one request.
  function record(usage: Usage | null, errorCode: ErrorCode | null): Promise<void> {
    const unknown = { firstTokenMs: null, httpStatus: null, shape: null, rawFile: null };
    return recordRequest(services, origin, {
      durationMs: Math.round(performance.now() - start),
      usage,
      errorCode,
      ...unknown,
    });
  }
  const terms = { ...origin, caller, action: 'request.embedding', signal } as const;
  const { vectors, inputTokens } = await runErrand(services, terms, (agent, model) =>
    agent.call('embed', { model, request }),
  ).catch(async (error: unknown) => {
    if (isModelFailure(error)) await record(null, toErrorData(error).code);
    throw error;
  });
  await record({ inputTokens, outputTokens: 0 }, null);
  return vectors;
}

/** Rejects unless the model makes embeddings. It is sent nothing of any project. */
export async function testEmbedder(asker: { services: Services; caller: Caller }, embedder: Embedder): Promise<void> {
  const request = { texts: ['This is a connection test.'], files: [], timeLimitMs: EMBEDDING_LIMIT_MS, retries: false };
  await embedTexts(asker, embedder, request);
}
