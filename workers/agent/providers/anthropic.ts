import Anthropic, { APIError } from '@anthropic-ai/sdk';
import type { ReasoningLevel } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import type { Usage } from '@shared/workers/agent';
import type { OnDelta } from '../model';
import { cacheMark, isThinking, markForCache, turnsOf } from './anthropic-messages';
import { declined, invalidReply } from './diagnosis';
import { CutStream, Refusal, WrongService } from './failures';
import type { Completion, Connection, Errand, ProviderAdapter, Server, WireRequest } from './provider';
import { blamedField, refusedFieldsOf } from './refused-fields';
import { refuseTooDeep, ReplyBuilder } from './reply-builder';
import { NO_CLIENT_TIMEOUT_MS, withTransport } from './transport';
import { ASSUMED_WINDOW_TOKENS } from './wire';

/** Every Claude model has at least this. */
const CLAUDE_WINDOW_TOKENS = 200_000;
/** The API demands a limit. A model with a lower one names it in its refusal. */
const DEFAULT_OUTPUT_TOKENS = 32_000;
const thinkingBudgets = { low: 2048, medium: 8192, high: 16_000 };
const MIN_THINKING_TOKENS = 1024;
/** Up to version 4.5, thinking takes a budget. Later models decide for themselves, and refuse one. */
const takesBudget = /claude-(3|[a-z]+-4(-[015])?(-\d{8}|@|$))/;
const saysBadThinking = /invalid.{0,3}signature|thinking.{0,40}cannot be modified|expected .?thinking/i;
const namesOutputLimit = /max_tokens: \d+ > (\d+)/;
const EARLIER_THINKING = 'the thinking of earlier replies';

type Counts = Partial<Record<keyof Anthropic.Usage, unknown>>;

/** Older models take a temperature, which the client no longer declares. */
type Body = Anthropic.MessageCreateParamsStreaming & { temperature?: number };

function withClient<Value>(
  server: Server,
  errand: Errand,
  work: (client: Anthropic) => Promise<Value>,
): Promise<Value> {
  // With a key of its own, the client looks for none in the environment or in files. The transport sends the real one.
  const options = {
    baseURL: server.baseUrl,
    apiKey: 'unused',
    authToken: null,
    maxRetries: 0,
    logLevel: 'off' as const,
  };
  return withTransport(server, errand, (fetch) =>
    work(new Anthropic({ ...options, fetch, timeout: NO_CLIENT_TIMEOUT_MS, streamIdleTimeout: null })),
  ).catch((thrown: unknown) => Promise.reject(thrown instanceof APIError ? new Refusal(thrown.error) : thrown));
}

function thinkingFields(
  level: ReasoningLevel | undefined,
  model: string,
  maxTokens: number,
  refused: Set<string>,
): Pick<Anthropic.MessageCreateParams, 'thinking' | 'output_config'> {
  if (!level || refused.has('thinking')) return {};
  if (level === 'off') return { thinking: { type: 'disabled' } };
  if (takesBudget.test(model) ? refused.has('budget_tokens') : !refused.has('adaptive')) {
    const effort = refused.has('output_config') || refused.has('effort') ? {} : { output_config: { effort: level } };
    return refused.has('adaptive') ? {} : { thinking: { type: 'adaptive', display: 'summarized' }, ...effort };
  }
  const budget = Math.min(thinkingBudgets[level], Math.floor(maxTokens / 2));
  // With a budget, a turn that is under way must begin with its thinking.
  const isPossible = budget >= MIN_THINKING_TOKENS && !refused.has('budget_tokens') && !refused.has(EARLIER_THINKING);
  return isPossible ? { thinking: { type: 'enabled', budget_tokens: budget } } : {};
}

function bodyOf(connection: Connection, request: WireRequest, outputLimit: number, refused: Set<string>): Body {
  const { model, reasoning, temperature } = connection;
  const max_tokens = Math.min(request.maxOutputTokens ?? DEFAULT_OUTPUT_TOKENS, request.roomTokens, outputLimit);
  const thinking = thinkingFields(request.skipThinking ? undefined : reasoning, model, max_tokens, refused);
  const thinks = thinking.thinking && thinking.thinking.type !== 'disabled';
  const messages = turnsOf(request.messages, refused.has(EARLIER_THINKING) ? null : model);
  const tools = request.tools.map(({ parameters, ...tool }) => ({
    ...tool,
    input_schema: { ...parameters, type: 'object' as const },
  }));
  // Writing to the cache costs extra, and a single question never reads it back.
  const caches = tools.length > 0 && !refused.has('cache_control');
  if (caches) markForCache(messages);
  return {
    model,
    max_tokens,
    stream: true,
    // The tools come before it in the prefix, so its mark covers them.
    system: [{ type: 'text', text: request.system, ...(caches && cacheMark) }],
    messages,
    ...(tools.length > 0 && { tools }),
    ...thinking,
    ...(temperature !== undefined && !thinks && !refused.has('temperature') && { temperature }),
  };
}

/** `input_tokens` leaves out what was read from the cache and what was written to it. */
function usageOf(counts: Counts): Partial<Usage> {
  const count = (name: keyof Counts): number => Number(counts[name]) || 0;
  const [cacheReadTokens, cacheWriteTokens] = [count('cache_read_input_tokens'), count('cache_creation_input_tokens')];
  const inputTokens = count('input_tokens') + cacheReadTokens + cacheWriteTokens;
  return { inputTokens, outputTokens: count('output_tokens'), cacheReadTokens, cacheWriteTokens };
}

async function readStream(
  connection: Connection,
  events: AsyncIterable<Anthropic.RawMessageStreamEvent>,
  onDelta: OnDelta,
): Promise<Completion> {
  const builder = new ReplyBuilder(onDelta);
  const blocks = new Map<number, Anthropic.ContentBlock>();
  const inputs = new Map<number, string>();
  const counts: Counts = {};
  const addCounts = (more: Counts = {}): unknown =>
    Object.assign(counts, Object.fromEntries(Object.entries(more).filter(([, count]) => count)));
  let stop: string | null = null;

  function extend(index: number, delta: Anthropic.RawContentBlockDelta): void {
    const block = blocks.get(index);
    if (delta.type === 'input_json_delta') inputs.set(index, (inputs.get(index) ?? '') + delta.partial_json);
    if (delta.type === 'signature_delta' && block?.type === 'thinking')
      block.signature = (block.signature ?? '') + delta.signature;
    if (delta.type === 'thinking_delta' && block?.type === 'thinking') {
      block.thinking += delta.thinking;
      onDelta('reasoning', delta.thinking);
    }
    if (delta.type === 'text_delta' && block?.type === 'text') {
      block.text += delta.text;
      builder.addText(delta.text);
    }
  }

  for await (const event of events) {
    if (event.type === 'message_start') addCounts(event.message?.usage);
    else if (event.type === 'content_block_delta') extend(event.index, event.delta);
    else if (event.type === 'content_block_start') {
      blocks.set(event.index, refuseTooDeep(event.content_block));
      if (event.content_block.type === 'text') builder.addText(event.content_block.text);
    } else if (event.type === 'message_delta') {
      addCounts(event.usage);
      stop = event.delta.stop_reason ?? stop;
    }
  }
  if (!stop) throw new CutStream();
  if (stop === 'refusal') throw declined(connection);
  if (stop === 'schema_enforcement_failed')
    throw invalidReply(connection, 'its tool call was malformed', 'callProperly');

  for (const [index, block] of blocks) {
    if (block.type === 'tool_use')
      builder.addCall({ id: block.id, function: { name: block.name, arguments: inputs.get(index) || block.input } });
  }
  // Thinking without its signature would be refused. Without thinking, the text and the calls say all there is.
  const content = [...blocks.values()].filter((block) => block.type !== 'thinking' || block.signature);
  return {
    reply: { ...builder.build(), ...(content.some(isThinking) && { blocks: { model: connection.model, content } }) },
    usage: usageOf(counts),
    cut: stop === 'max_tokens' || stop === 'model_context_window_exceeded',
  };
}

export const anthropic: ProviderAdapter = {
  listModels: (server, deadline) =>
    withClient(server, { deadline }, async (client) => {
      const body = await client.get<{ data?: { id: string }[] } | null>('/v1/models', { query: { limit: 1000 } });
      if (!Array.isArray(body?.data)) throw new WrongService();
      return body.data.map(({ id }) => id);
    }),

  embed: () =>
    Promise.reject(
      new ForgeError('MODEL_UNAVAILABLE', "Anthropic's API makes no embeddings.", {
        detail: 'Choose a model for embeddings on Ollama or on an OpenAI-compatible server.',
      }),
    ),

  openChat(connection) {
    const isClaude = connection.model.includes('claude');
    const refused = refusedFieldsOf(connection);
    let outputLimit = Infinity;
    let body: Body | undefined;

    return Promise.resolve({
      window: connection.contextWindow ?? (isClaude ? CLAUDE_WINDOW_TOKENS : ASSUMED_WINDOW_TOKENS),
      seesImages: isClaude || undefined,
      send: (request, errand, onDelta) =>
        withClient(connection, errand, async (client) => {
          body = bodyOf(connection, request, outputLimit, refused);
          return readStream(connection, await client.messages.create(body), onDelta);
        }),

      adapt(refusal) {
        const named = Number(namesOutputLimit.exec(refusal.message)?.[1]);
        if (named > 0 && named < outputLimit) {
          outputLimit = named;
          return 'max_tokens';
        }
        const { thinking, output_config, temperature } = body ?? {};
        const mode =
          thinking?.type === 'enabled' ? 'budget_tokens' : thinking?.type === 'adaptive' ? 'adaptive' : 'thinking';
        const sent = [
          'cache_control',
          ...(output_config ? ['output_config', 'effort'] : []),
          ...(temperature === undefined ? [] : ['temperature']),
        ];
        const blamesThinking = thinking && /thinking|budget_tokens/.test(refusal.message) && mode;
        const field = saysBadThinking.test(refusal.message)
          ? EARLIER_THINKING
          : blamesThinking || blamedField(refusal, sent);
        if (!field || refused.has(field)) return undefined;
        refused.add(field);
        return field;
      },
    });
  },
};
