import type { Message } from '@shared/domain/conversation';
import type { ModelServer } from '@shared/workers/agent';
import OpenAI, { APIError } from 'openai';
import type { OnDelta } from '../model';
import { CutStream, Refusal, WrongService } from './failures';
import type { Completion, ProviderAdapter } from './provider';
import { type CallDelta, ReplyBuilder } from './reply-builder';
import { modelLimits, withTransport } from './transport';
import { replayable, wireTools } from './wire';

/** The API has no field for a model's window. A smaller one is learnt from the server's first refusal. */
const ASSUMED_WINDOW_TOKENS = 128_000;
const reasoningFields = ['reasoning_content', 'reasoning'];

type WireUsage = { prompt_tokens?: number; completion_tokens?: number } | null;

/** As compatible servers really send it. */
interface Chunk {
  object?: string;
  usage?: WireUsage;
  choices?:
    | {
        delta?: ({ tool_calls?: CallDelta[] | null } & Record<string, unknown>) | null;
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
    timeout: 2 * modelLimits.firstByteMs,
    logLevel: 'off',
  });
}

function wireMessage(message: Message): OpenAI.ChatCompletionMessageParam {
  if (message.kind === 'user') return { role: 'user', content: message.text };
  if (message.kind === 'tool') return { role: 'tool', tool_call_id: message.callId, content: message.text };
  const { text, calls, reasoning } = message;
  const toolCalls = calls.map(({ id, ...called }) => ({ id, type: 'function' as const, function: called }));
  return {
    role: 'assistant',
    content: text,
    ...(calls.length > 0 && { tool_calls: toolCalls }),
    ...(reasoning && reasoningFields.includes(reasoning.field) && { [reasoning.field]: reasoning.text }),
  };
}

/** One JSON document in place of a stream is an error under status 200, or another service's answer. */
async function refuseDocument(response: Response): Promise<void> {
  if (!response.headers.get('content-type')?.includes('application/json')) return;
  // Some servers label their stream as JSON, so the body is left unread for them.
  const body = (await response
    .clone()
    .json()
    .catch(() => null)) as { error?: unknown } | null;
  if (body) throw body.error ? new Refusal(body) : new WrongService();
}

async function readStream(chunks: AsyncIterable<Chunk | null>, onDelta: OnDelta): Promise<Completion> {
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
  return {
    reply: builder.build(),
    usage: { inputTokens: usage?.prompt_tokens, outputTokens: usage?.completion_tokens },
    cut: finish === 'length',
  };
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
    let asksForUsage = true;
    return {
      window: connection.contextWindow ?? ASSUMED_WINDOW_TOKENS,
      async send({ system, messages, tools }, onDelta) {
        // No temperature and no token limit: models disagree on their names and their allowed values.
        const stream = (): Promise<Completion> =>
          withTransport(connection, { deadline, messages }, async (fetch) => {
            const request = createClient(connection, fetch).chat.completions.create({
              model: connection.model,
              messages: [{ role: 'system', content: system }, ...replayable(messages).map(wireMessage)],
              tools: wireTools(tools),
              stream: true,
              ...(asksForUsage && { stream_options: { include_usage: true } }),
            });
            const { data, response } = await request.withResponse();
            await refuseDocument(response);
            return readStream(data as AsyncIterable<Chunk>, onDelta);
          }).catch((thrown: unknown) =>
            Promise.reject(thrown instanceof APIError ? new Refusal(thrown.error) : thrown),
          );

        return stream().catch((thrown: unknown) => {
          const refusesUsage = thrown instanceof Refusal && thrown.message.includes('stream_options');
          if (!asksForUsage || !refusesUsage) throw thrown;
          asksForUsage = false;
          return stream();
        });
      },
    };
  },
};
