import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import {
  type AnthropicBody,
  anthropicEvent,
  asOpenAiBody,
  contentBlock,
  messageEnd,
  messageStart,
} from './anthropic-wire';
import type { Defer } from './cleanup';
import { listenOnLoopback } from './loopback';

export interface ScriptedReply {
  text?: string;
  /** A string for `args` is sent as it is, to test arguments that are not JSON. */
  calls?: { name: string; args: unknown }[];
  /** Streams `text`, then waits for this before it finishes. */
  holdUntil?: Promise<unknown>;
  /** Takes over the response, for statuses and for streams of an unusual shape. */
  raw?: (response: ServerResponse) => void;
}

export interface ModelRequest {
  role: Role;
  headers: IncomingHttpHeaders;
  /** Anthropic's is converted to OpenAI's form. */
  body: {
    model: string;
    messages: ({ role: string; content: string } & Record<string, unknown>)[];
    tools?: { function: { name: string } }[];
  } & Record<string, unknown>;
  /** The body as it was sent. */
  wire: Record<string, unknown>;
  /** Settles when the connection ends, from either side. */
  closed: Promise<unknown>;
}

type Role = 'planner' | 'coder' | 'reviewer' | 'analyst' | 'researcher' | 'summariser' | 'probe';
export type Step = ScriptedReply | ((request: ModelRequest) => ScriptedReply | Promise<ScriptedReply>);
export type Script = Partial<Record<Role, Step[]>>;

export const says = (text: string): ScriptedReply => ({ text });
export const calls = (name: string, args: unknown = {}): ScriptedReply => ({ calls: [{ name, args }] });
export const edits = (path: string, oldText: string, newText: string) => calls('edit_file', { path, oldText, newText });
export const plans = (expectedFiles: string[], expectedCommands: string[] = []) =>
  calls('submit_plan', {
    goal: 'Greet politely',
    steps: [{ title: 'Edit', kind: 'edit', expectedFiles, expectedCommands }],
  });
export const fails = (status: number, message = 'No.', headers = {}): ScriptedReply => ({
  raw: (response) =>
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(JSON.stringify({ error: { message } })),
});

/** A reply that streams some text and then stays open. `reached` gives its request; `release` lets it finish. */
export function stall(reply: ScriptedReply = says('Thinking it over')) {
  const reached = Promise.withResolvers<ModelRequest>();
  const held = Promise.withResolvers<void>();
  const step: Step = (request) => {
    reached.resolve(request);
    return { ...reply, holdUntil: held.promise };
  };
  return { step, reached: reached.promise, release: held.resolve };
}

export interface EmbeddingRequest {
  model: string;
  input: string[];
  truncate?: boolean;
}

/** Words in one of these groups mean the same, which is all that the scripted embeddings know of meaning. */
const synonyms = [
  ['invoice', 'bill'],
  ['parcel', 'shipment'],
  ['lantern', 'lamp'],
];

function vectorOf(text: string, dimensions: number) {
  const vector = Array<number>(dimensions).fill(0.001);
  for (const word of text.toLowerCase().match(/[a-z]+/g) ?? []) {
    const group = synonyms.findIndex((words) => words.includes(word));
    if (group >= 0) vector[group]! += 5;
    else vector[synonyms.length + (crc32(word) % (dimensions - synonyms.length))]! += 1;
  }
  return vector;
}

const roleByTool = {
  submit_plan: 'planner',
  submit_review: 'reviewer',
  edit_file: 'coder',
  read_file: 'analyst',
} as const;

function roleOf({ messages }: ModelRequest['body'], offered: string[]): Role {
  if (offered.length === 0) return 'summariser';
  if (messages[0]?.content.startsWith('You are a researcher')) return 'researcher';
  return Object.entries(roleByTool).find(([tool]) => offered.includes(tool))?.[1] ?? 'probe';
}

function lastWord(role: Role, offered: string[]): ScriptedReply {
  if (role === 'reviewer') return calls('submit_review', { summary: 'The change is sound.', findings: [] });
  return role === 'probe' && offered[0] ? calls(offered[0]) : says('That is all.');
}

/** Serves a script on loopback in every dialect: OpenAI's and Anthropic's under `/v1`, and Ollama's under `/api`. */
export async function startModelServer(defer: Defer, script: Script = {}, { apiKey }: { apiKey?: string } = {}) {
  const steps = Object.fromEntries(Object.entries(script).map(([role, list]) => [role, [...list]]));
  const requests: ModelRequest[] = [];
  let callCount = 0;

  async function streamOpenAi(response: ServerResponse, reply: ScriptedReply) {
    const send = (data: object) => response.write(`data: ${JSON.stringify(data)}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const content of reply.text?.split(/(?<= )/) ?? []) send({ choices: [{ delta: { content } }] });
    await reply.holdUntil;
    reply.calls?.forEach(({ name, args }, index) => {
      const text = typeof args === 'string' ? args : JSON.stringify(args);
      send({
        choices: [{ delta: { tool_calls: [{ index, id: `c${++callCount}`, function: { name, arguments: text } }] } }],
      });
    });
    send({ choices: [{ delta: {}, finish_reason: reply.calls ? 'tool_calls' : 'stop' }] });
    send({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 10 } });
    response.end('data: [DONE]\n\n');
  }

  async function streamOllama(response: ServerResponse, reply: ScriptedReply) {
    const send = (message: object, rest = {}) =>
      response.write(
        `${JSON.stringify({ message: { role: 'assistant', content: '', ...message }, done: false, ...rest })}\n`,
      );
    response.writeHead(200, { 'content-type': 'application/x-ndjson' });
    for (const content of reply.text?.split(/(?<= )/) ?? []) send({ content });
    await reply.holdUntil;
    for (const { name, args } of reply.calls ?? []) send({ tool_calls: [{ function: { name, arguments: args } }] });
    send({}, { done: true, done_reason: 'stop', prompt_eval_count: 100, eval_count: 10 });
    response.end();
  }

  async function streamAnthropic(response: ServerResponse, { text, calls, holdUntil }: ScriptedReply) {
    const send = (events: { type: string }[]) => response.write(events.map(anthropicEvent).join(''));
    const words = text?.split(/(?<= )/).map((word) => ({ type: 'text_delta', text: word })) ?? [];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    send([messageStart(), ...contentBlock(0, { type: 'text', text: '' }, ...words)]);
    await holdUntil;
    calls?.forEach(({ name, args }, at) => {
      const delta = { type: 'input_json_delta', partial_json: typeof args === 'string' ? args : JSON.stringify(args) };
      send(contentBlock(at + 1, { type: 'tool_use', id: `toolu_${++callCount}`, name, input: {} }, delta));
    });
    send(messageEnd(calls ? 'tool_use' : 'end_turn'));
    response.end();
  }

  const installed = [{ name: 'test-model' }];
  const pulls = {
    names: [] as string[],
    /** Comes halfway through each pull. It may hold the pull up, or give the error that ends it. */
    intercept: (() => {}) as (name: string) => string | void | Promise<string | void>,
  };

  async function pull(response: ServerResponse, name: string) {
    const send = (line: object) => response.write(`${JSON.stringify(line)}\n`);
    const layer = (digest: string, completed: number, total: number) =>
      send({ status: `pulling ${digest}`, digest, completed, total });
    pulls.names.push(name);
    response.writeHead(200, { 'content-type': 'application/x-ndjson' });
    send({ status: 'pulling manifest' });
    layer('weights', 500, 1000);
    const error = await pulls.intercept(name);
    if (error) send({ error });
    else {
      layer('weights', 1000, 1000);
      layer('template', 24, 24);
      installed.push({ name });
      send({ status: 'success' });
    }
    response.end();
  }

  const embeddings = {
    requests: [] as EmbeddingRequest[],
    dimensions: 64,
    /** Comes before each answer. It may hold the answer up, or give a `raw` one in its place. */
    intercept: (() => {}) as (request: EmbeddingRequest) => ScriptedReply | void | Promise<ScriptedReply | void>,
  };

  async function embed(response: ServerResponse, request: EmbeddingRequest, isOllama: boolean) {
    embeddings.requests.push(request);
    const reply = await embeddings.intercept(request);
    if (reply?.raw) return reply.raw(response);
    const vectors = request.input.map((text) => vectorOf(text, embeddings.dimensions));
    // OpenAI's list has an index so that it need not be in order.
    const data = vectors.map((embedding, index) => ({ index, embedding })).reverse();
    const body = isOllama ? { embeddings: vectors, prompt_eval_count: 100 } : { data, usage: { prompt_tokens: 100 } };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  }

  const documents: Record<string, object> = {
    '/v1/models': { data: [{ id: 'test-model' }] },
    '/api/tags': { models: installed },
    '/api/show': { capabilities: ['completion', 'tools'], model_info: { 'test.context_length': 131_072 } },
  };
  const streams = {
    '/v1/chat/completions': streamOpenAi,
    '/api/chat': streamOllama,
    '/v1/messages': streamAnthropic,
  } as Record<string, typeof streamOpenAi>;

  const server = createServer(async (incoming, response) => {
    const [document, stream] = [documents[incoming.url!.split('?')[0]!], streams[incoming.url!]];
    const hasKey = incoming.headers.authorization === `Bearer ${apiKey}` || incoming.headers['x-api-key'] === apiKey;
    if (apiKey && !hasKey) return fails(401, 'Wrong key.').raw!(response);
    if (document) return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(document));
    if (incoming.url === '/api/embed' || incoming.url === '/v1/embeddings') {
      const request = (await json(incoming).catch(() => null)) as EmbeddingRequest | null;
      return request ? embed(response, request, incoming.url === '/api/embed') : response.destroy();
    }
    if (incoming.url === '/api/pull') return pull(response, ((await json(incoming)) as { name: string }).name);
    if (!stream) return response.writeHead(404).end();

    const closed = new Promise((resolve) => response.on('close', resolve));
    const wire = (await json(incoming).catch(() => null)) as (ModelRequest['wire'] & AnthropicBody) | null;
    if (!wire) return response.destroy();
    const body = (stream === streamAnthropic ? asOpenAiBody(wire) : wire) as ModelRequest['body'];
    const offered = body.tools?.map((tool) => tool.function.name) ?? [];
    const role = roleOf(body, offered);
    const request: ModelRequest = { role, headers: incoming.headers, body, wire, closed };
    requests.push(request);
    const step = steps[role]?.shift() ?? lastWord(role, offered);
    const reply = typeof step === 'function' ? await step(request) : step;
    return reply.raw ? reply.raw(response) : stream(response, reply);
  });
  const origin = await listenOnLoopback(defer, server);
  const messages = (role: Role) => requests.findLast((request) => request.role === role)?.body.messages ?? [];
  return {
    /** The base URL for `ollama` and `anthropic`. */
    origin,
    /** The base URL for `openai`. */
    url: `${origin}/v1`,
    requests,
    embeddings,
    pulls,
    /** What it answers to the paths that describe it. A test may change them. */
    documents,
    close: () => server.close().closeAllConnections(),
    /** The text of a role's latest request. */
    transcript: (role: Role) =>
      messages(role)
        .map(({ content }) => content)
        .join('\n'),
    /** The tool results in a role's latest request, without the tags that mark them as data. */
    toolResults: (role: Role) =>
      messages(role).flatMap((message) =>
        message.role === 'tool' ? [message.content.replace(/<(data-\w{8})>\n([^]*)\n<\/\1>$/, '$2')] : [],
      ),
  };
}

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;
