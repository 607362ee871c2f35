import type { ModelServer, Usage } from '@shared/workers/agent';
import OpenAI, { APIError } from 'openai';
import type { OnDelta } from '../model';
import { declined } from './diagnosis';
import { CutStream, Refusal, WrongService } from './failures';
import { type Description, type Quirks, quirksOf } from './presets';
import type { Completion, Connection, ProviderAdapter, WireMessage, WireRequest } from './provider';
import { blamedField, refusedFieldsOf } from './refused-fields';
import { type CallDelta, ReplyBuilder } from './reply-builder';
import { NO_CLIENT_TIMEOUT_MS, withTransport } from './transport';
import { ASSUMED_WINDOW_TOKENS, functionTools } from './wire';

const reasoningFields = ['reasoning_content', 'reasoning'];
/** What a server knows of its model needs no model to be loaded. */
const DESCRIPTION_LIMIT_MS = 10_000;
const demandsReasoning = /reasoning_content.*(must be passed back|is missing)|missing.{0,3}reasoning_content/i;
const MISSING_REASONING = 'a call without reasoning_content';

type WireUsage = {
  prompt_tokens?: number;
  completion_tokens?: number;
  prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null;
  /** DeepSeek's name. */
  prompt_cache_hit_tokens?: number;
} | null;

type Delta = ({ tool_calls?: CallDelta[] | null } & Record<string, unknown>) | null;

/** As compatible servers really send it. */
interface Chunk {
  object?: string;
  error?: unknown;
  usage?: WireUsage;
  choices?:
    | {
        delta?: Delta;
        message?: Delta;
        finish_reason?: string | null;
        usage?: WireUsage;
      }[]
    | null;
}

interface EmbeddingList {
  data?: ({ index?: number; embedding?: unknown } | null)[];
  usage?: WireUsage;
  error?: unknown;
}

function createClient({ baseUrl }: ModelServer, fetch: typeof globalThis.fetch): OpenAI {
  return new OpenAI({
    baseURL: baseUrl,
    // The client insists on one. The transport sends the real key, or none.
    apiKey: 'unused',
    fetch,
    maxRetries: 0,
    timeout: NO_CLIENT_TIMEOUT_MS,
    logLevel: 'off',
  });
}

function wireMessage(
  message: WireMessage,
  refused: Set<string>,
  needsReasoning: boolean,
): OpenAI.ChatCompletionMessageParam {
  if (message.kind === 'tool') return { role: 'tool', tool_call_id: message.callId, content: message.text };
  if (message.kind === 'user') {
    const images = message.pictures.map(({ mediaType, bytes }) => ({
      type: 'image_url' as const,
      image_url: { url: `data:${mediaType};base64,${bytes.toString('base64')}` },
    }));
    return {
      role: 'user',
      content: images.length > 0 ? [...images, { type: 'text', text: message.text }] : message.text,
    };
  }
  const { text, calls, reasoning } = message;
  const toolCalls = calls.map(({ id, ...called }) => ({ id, type: 'function' as const, function: called }));
  const isReplayed = reasoning && reasoningFields.includes(reasoning.field) && !refused.has(reasoning.field);
  return {
    role: 'assistant',
    content: text,
    ...(calls.length > 0 && { tool_calls: toolCalls }),
    // Another model's calls have none, and an empty one is accepted for them.
    ...(needsReasoning && calls.length > 0 && { reasoning_content: '' }),
    ...(isReplayed && { [reasoning.field]: reasoning.text }),
  };
}

/** Nothing is sent that the profile does not set: models disagree on these fields' names and their allowed values. */
function optionalFields(
  connection: Connection,
  quirks: Quirks,
  request: WireRequest,
  refused: Set<string>,
): Record<string, unknown> {
  const limitField = quirks.limitFields.find((field) => !refused.has(field));
  const level = request.skipThinking && quirks.switchesThinkingOff ? 'off' : connection.reasoning;
  const fields = {
    stream_options: { include_usage: true },
    temperature: connection.temperature,
    ...(limitField && { [limitField]: request.maxOutputTokens }),
    ...(level && quirks.reasoning(level)),
    ...(request.tools.length > 0 && quirks.caching?.(connection.model)),
  };
  return Object.fromEntries(
    Object.entries(fields).filter(([field, value]) => value !== undefined && !refused.has(field)),
  );
}

/** One JSON document in place of a stream: a whole reply, an error under status 200, or another service's answer. */
async function documentOf(response: Response): Promise<Chunk[] | undefined> {
  if (!response.headers.get('content-type')?.includes('application/json')) return undefined;
  // Some servers label their stream as JSON, so the body is left unread for them.
  const body = (await response
    .clone()
    .json()
    .catch(() => null)) as Chunk | null;
  if (!body) return undefined;
  const choice = body.choices?.[0];
  if (!choice?.message) throw body.error || body.object === 'error' ? new Refusal(body) : new WrongService();
  return [{ ...body, choices: [{ ...choice, delta: choice.message }] }];
}

function usageOf(usage: WireUsage | undefined): Partial<Usage> {
  return {
    inputTokens: usage?.prompt_tokens,
    outputTokens: usage?.completion_tokens,
    cacheReadTokens: usage?.prompt_tokens_details?.cached_tokens ?? usage?.prompt_cache_hit_tokens,
    cacheWriteTokens: usage?.prompt_tokens_details?.cache_write_tokens,
  };
}

async function readStream(
  connection: Connection,
  chunks: AsyncIterable<Chunk | null> | Chunk[],
  onDelta: OnDelta,
): Promise<Completion> {
  const builder = new ReplyBuilder(onDelta);
  let finish: string | null | undefined;
  let usage: WireUsage | undefined;
  for await (const chunk of chunks) {
    if (chunk?.object === 'error') throw new Refusal(chunk);
    const choice = chunk?.choices?.[0];
    const delta = choice?.delta ?? {};
    const reasoningField = reasoningFields.find((field) => delta[field]);
    if (reasoningField) builder.addReasoning(reasoningField, delta[reasoningField]);
    builder.addText(delta.content || delta.refusal);
    for (const call of delta.tool_calls ?? []) builder.addCallDelta(call);
    finish = choice?.finish_reason || finish;
    usage = chunk?.usage ?? choice?.usage ?? usage;
  }
  if (!finish || finish === 'error') throw new CutStream();
  if (finish === 'content_filter') throw declined(connection);
  return { reply: builder.build(), usage: usageOf(usage), cut: finish === 'length' };
}

/** A server that will not tell is no reason to stop: the request itself shows whatever is wrong with it. */
function describe(connection: Connection, { description }: Quirks, deadline?: AbortSignal): Promise<Description> {
  if (!description) return Promise.resolve({});
  const limit = AbortSignal.any([AbortSignal.timeout(DESCRIPTION_LIMIT_MS), ...(deadline ? [deadline] : [])]);
  return withTransport(connection, { deadline: limit }, async (fetch) => {
    const response = await fetch(new URL(description.path, `${connection.baseUrl}/`));
    return description.read(await response.json(), connection.model);
  }).catch(() => ({}));
}

export const openai: ProviderAdapter = {
  listModels: (server, deadline) =>
    withTransport(server, { deadline }, async (fetch) => {
      const body = await createClient(server, fetch).get<{ data?: unknown } | null>('/models');
      const models = body?.data ?? body;
      if (!Array.isArray(models)) throw new WrongService();
      return models.flatMap((model: { id?: unknown } | null) => (typeof model?.id === 'string' ? [model.id] : []));
    }),

  embed: (connection, input, errand) =>
    withTransport(connection, errand, async (fetch) => {
      // The client's own choice is base64, which not every server speaks.
      const request = { model: connection.model, input, encoding_format: 'float' as const };
      const body = (await createClient(connection, fetch).embeddings.create(request)) as EmbeddingList | null;
      if (!Array.isArray(body?.data)) throw body?.error ? new Refusal(body) : new WrongService();
      const items = body.data.toSorted((one, other) => (one?.index ?? 0) - (other?.index ?? 0));
      return { vectors: items.map((item) => item?.embedding), tokens: body.usage?.prompt_tokens };
    }),

  async openChat(connection, deadline) {
    const quirks = quirksOf(connection);
    const { window, seesImages = quirks.seesImages } = await describe(connection, quirks, deadline);
    const refused = refusedFieldsOf(connection);
    let sent: string[] = [];
    return {
      window: Math.min(connection.contextWindow ?? ASSUMED_WINDOW_TOKENS, Number(window) || Infinity),
      seesImages,
      send: (request, errand, onDelta) =>
        withTransport(connection, errand, async (fetch) => {
          const fields = optionalFields(connection, quirks, request, refused);
          const needsReasoning = Boolean(quirks.needsReasoning) || refused.has(MISSING_REASONING);
          const messages = request.messages.map((message) => wireMessage(message, refused, needsReasoning));
          sent = [
            ...Object.keys(fields),
            ...reasoningFields.filter((field) => messages.some((message) => field in message)),
          ];
          const { data, response } = await createClient(connection, fetch)
            .chat.completions.create({
              model: connection.model,
              messages: [{ role: 'system', content: request.system }, ...messages],
              tools: functionTools(request.tools),
              stream: true,
              ...fields,
            })
            .withResponse();
          return readStream(connection, (await documentOf(response)) ?? (data as AsyncIterable<Chunk>), onDelta);
        }).catch((thrown: unknown) => Promise.reject(thrown instanceof APIError ? new Refusal(thrown.error) : thrown)),

      adapt(refusal) {
        const field = demandsReasoning.test(refusal.message) ? MISSING_REASONING : blamedField(refusal, sent);
        if (!field || refused.has(field)) return undefined;
        refused.add(field);
        return field;
      },
    };
  },
};
