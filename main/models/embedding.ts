import type { Caller } from '@shared/domain/caller';
import type { Prices } from '@shared/domain/model';
import { ForgeError } from '@shared/errors';
import type { EmbeddingRequest, ServedModel } from '@shared/workers/agent';
import { withSharedAgent } from '../audit/departures';
import { addSpending, spentToday } from '../policy/spending';
import type { Services } from '../services';
import type { ModelProfileRow } from './tables';
import { profileModel } from './connection';

/** Loading a local model from a slow disk takes a minute or two, and so can a batch on a CPU. */
export const EMBEDDING_LIMIT_MS = 180_000;

export interface Embedder {
  model: ServedModel;
  prices: Prices | null;
}

/** Two servers may give one name to different models. */
export function modelKey({ baseUrl, model }: Pick<ServedModel, 'baseUrl' | 'model'>): string {
  return `${baseUrl} ${model}`;
}

export async function profileEmbedder(profile: ModelProfileRow, caller: Caller): Promise<Embedder> {
  return { model: await profileModel(profile, caller), prices: profile.prices };
}

/** Stops waiting for work that cannot be ended. */
export function unlessAborted<Value>(signal: AbortSignal, work: Promise<Value>): Promise<Value> {
  const { promise, resolve, reject } = Promise.withResolvers<Value>();
  const giveUp = (): void => reject(signal.reason);
  if (signal.aborted) giveUp();
  signal.addEventListener('abort', giveUp);
  void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', giveUp));
  return promise;
}

/** Once the signal is aborted nothing more is sent, not even a retry: the agent's ticket ends with the wait. */
export async function embedTexts(
  { services, caller }: { services: Services; caller: Caller },
  { model, prices }: Embedder,
  request: EmbeddingRequest,
  signal: AbortSignal = new AbortController().signal,
): Promise<string[]> {
  const { store, policies, redactor } = services;
  const { tenant } = caller.identity;
  const budget = (await policies.resolve(caller)).tenantDailyBudgetUsd ?? Infinity;
  if (prices && (await store.transact(tenant, spentToday)) >= budget) {
    throw new ForgeError('QUOTA_EXCEEDED', `The policy's daily budget of $${budget} is used up.`, {
      detail: 'Wait for the next day in UTC, or have the budget raised.',
      recoverable: true,
    });
  }
  redactor.remember(model.apiKey);
  signal.throwIfAborted();
  const { vectors, inputTokens } = await withSharedAgent(
    services,
    { caller, action: 'request.embedding' },
    (agent, ticket) => unlessAborted(signal, agent.call('embed', { model: { ...model, ticket }, request })),
  );
  if (prices) await store.transact(tenant, (tables) => addSpending(tables, (inputTokens * prices.input) / 1_000_000));
  return vectors;
}

/** Rejects unless the model makes embeddings. It is sent nothing of any project. */
export async function testEmbedder(asker: { services: Services; caller: Caller }, embedder: Embedder): Promise<void> {
  const request = { texts: ['This is a connection test.'], files: [], timeLimitMs: EMBEDDING_LIMIT_MS, retries: false };
  await embedTexts(asker, embedder, request);
}
