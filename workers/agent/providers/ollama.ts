import type { ReasoningLevel } from '@shared/domain/vocabulary';
import {
  type ChatRequest,
  type ChatResponse,
  type EmbedResponse,
  type ListResponse,
  type Message as OllamaMessage,
  Ollama,
  type ProgressResponse,
  type ShowResponse,
  type Tool,
} from 'ollama';
import type { OnDelta } from '../model';
import { lacksTools, overflow } from './diagnosis';
import { CutStream, Refusal, WrongService } from './failures';
import type { Completion, Errand, ProviderAdapter, Server, WireMessage } from './provider';
import { ReplyBuilder } from './reply-builder';
import { withTransport } from './transport';
import { functionTools } from './wire';

/**
 * Ollama's own default is 4,096 on most machines, too little for any task. It reserves memory for the whole window,
 * about 4 GB at this size for a model of 8 billion parameters, so more is left to the profile.
 */
const DEFAULT_WINDOW_TOKENS = 32_768;

type Line = (Partial<ChatResponse> & { error?: unknown }) | null;

function withClient<Value>(server: Server, errand: Errand, work: (client: Ollama) => Promise<Value>): Promise<Value> {
  return withTransport(server, errand, (fetch) => work(new Ollama({ host: server.baseUrl, fetch })));
}

/** The most that the model was trained for. The key begins with its family, as in `qwen3.context_length`. */
function trainedWindow({ model_info }: Partial<ShowResponse>): number {
  const value: unknown = Object.entries(model_info ?? {}).find(([key]) => /^[^.]+\.context_length$/.test(key))?.[1];
  return typeof value === 'number' && value > 0 ? value : Infinity;
}

/** Only gpt-oss takes a level, and it cannot be switched off. */
function thinkValue(shown: Partial<ShowResponse>, level: ReasoningLevel | undefined): ChatRequest['think'] {
  if (!level || !shown.capabilities?.includes('thinking')) return undefined;
  if (/^gpt-?oss$/.test(shown.details?.family ?? '')) return level === 'off' ? 'low' : level;
  return level !== 'off';
}

function wireMessage(message: WireMessage): OllamaMessage & { tool_call_id?: string } {
  if (message.kind === 'user') {
    // As bytes, because the client takes a string for a path if it can.
    const images = message.pictures.map(({ bytes }) => bytes);
    return { role: 'user', content: message.text, ...(images.length > 0 && { images }) };
  }
  if (message.kind === 'tool') {
    return { role: 'tool', content: message.text, tool_name: message.name, tool_call_id: message.callId };
  }
  const toolCalls = message.calls.map(({ id, name, arguments: text }) => ({
    id,
    function: { name, arguments: JSON.parse(text) as Record<string, unknown> },
  }));
  return {
    role: 'assistant',
    content: message.text,
    ...(message.reasoning?.field === 'thinking' && { thinking: message.reasoning.text }),
    ...(toolCalls.length > 0 && { tool_calls: toolCalls }),
  };
}

async function readStream(lines: AsyncIterable<Line>, onDelta: OnDelta): Promise<Completion> {
  const builder = new ReplyBuilder(onDelta);
  for await (const line of lines) {
    if (line?.error) throw new Refusal(line);
    builder.addReasoning('thinking', line?.message?.thinking);
    builder.addText(line?.message?.content);
    for (const call of line?.message?.tool_calls ?? []) builder.addCall(call);
    if (line?.done) {
      const usage = { inputTokens: line.prompt_eval_count, outputTokens: line.eval_count };
      return { reply: builder.build(), usage, cut: line.done_reason === 'length' };
    }
  }
  throw new CutStream();
}

export function pull(
  server: Server,
  model: string,
  deadline: AbortSignal,
  onLine: (line: Partial<ProgressResponse>) => void,
): Promise<void> {
  return withClient(server, { deadline }, async (client) => {
    const stream = await client.pull({ model, stream: true });
    for await (const line of stream['itr'] as AsyncIterable<(Partial<ProgressResponse> & { error?: unknown }) | null>) {
      if (line?.error) throw new Refusal(line);
      if (line) onLine(line);
      if (line?.status === 'success') return;
    }
    throw new CutStream();
  });
}

export const ollama: ProviderAdapter = {
  listModels: (server, deadline) =>
    withClient(server, { deadline }, async (client) => {
      const models = ((await client.list()) as ListResponse | null)?.models;
      if (!Array.isArray(models)) throw new WrongService();
      return models.map(({ name }) => name);
    }),

  embed: (connection, input, errand) =>
    withClient(connection, errand, async (client) => {
      // Otherwise a text that is too long silently loses its end.
      const request = { model: connection.model, input, truncate: false };
      const body = (await client.embed(request)) as (Partial<EmbedResponse> & { error?: unknown }) | null;
      if (!Array.isArray(body?.embeddings)) throw body?.error ? new Refusal(body) : new WrongService();
      return { vectors: body.embeddings, tokens: body.prompt_eval_count };
    }),

  async openChat(connection, deadline) {
    const { model, contextWindow } = connection;
    const shown = await withClient(connection, { deadline }, (client) => client.show({ model }));
    if (!shown) throw new WrongService();
    // The same for every request, because Ollama loads the model again when it changes.
    const window = Math.min(contextWindow ?? DEFAULT_WINDOW_TOKENS, trainedWindow(shown));
    // An older server lists no capabilities, which says nothing either way.
    const can = (capability: string): boolean | undefined => shown.capabilities?.includes(capability);

    return {
      window,
      seesImages: can('vision'),
      send: ({ system, messages, tools, skipThinking, maxOutputTokens }, errand, onDelta) =>
        withClient(connection, errand, async (client) => {
          if (tools.length > 0 && can('tools') === false) throw lacksTools(connection);
          const stream = await client.chat({
            model,
            messages: [{ role: 'system', content: system }, ...messages.map(wireMessage)],
            tools: functionTools(tools) as Tool[] | undefined,
            stream: true,
            options: { num_ctx: window, num_predict: maxOutputTokens, temperature: connection.temperature },
            // Otherwise the server silently drops the oldest messages, the user's request among them.
            ...{ truncate: false, shift: false },
            think: thinkValue(shown, skipThinking ? 'off' : connection.reasoning),
          });
          // The client's own iterator turns an error object into "[object Object]", so its parsed lines are read.
          const completion = await readStream(stream['itr'] as AsyncIterable<Line>, onDelta);
          // A server that ignores those two switches cuts the prompt to the window, and only this count shows it.
          if ((completion.usage.inputTokens ?? 0) >= window - 1) throw overflow(connection, window);
          return completion;
        }),
    };
  },
};
