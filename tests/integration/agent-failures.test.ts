import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { type Provider, providers } from '@shared/domain/vocabulary';
import { Outbound } from '@shared/node/outbound';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { answers, events, jsonLines, modelAt, startAgent } from '../support/agent';
import { fails, says, type Script, type ScriptedReply, startModelServer } from '../support/model-server';

async function setUp(script: Script = {}, options = {}) {
  const [server, agent] = await Promise.all([startModelServer(onTestFinished, script, options), startAgent()]);
  return { server, agent };
}

async function listen(handler: RequestListener) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

const unavailable = (message: RegExp, detail: RegExp) => ({
  code: 'MODEL_UNAVAILABLE',
  recoverable: true,
  message: expect.stringMatching(message),
  detail: expect.stringMatching(detail),
});

const deletion = { function: { name: 'delete_file', arguments: '{"path":"a"}' } };
const beginsCall = { choices: [{ delta: { tool_calls: [{ index: 0, id: 'a', ...deletion }] } }] };
const cutByLength = events(beginsCall, { choices: [{ finish_reason: 'length' }] });
const dropsConnection: ScriptedReply = {
  raw: (response) => response.writeHead(200).write(`data: ${JSON.stringify(beginsCall)}\n\n`, () => response.destroy()),
};

describe('is tried again, and nothing of it is run:', () => {
  test.each([
    ['a dropped connection', 'openai', dropsConnection, /dropped the connection/],
    ['a stream without its end', 'openai', events(beginsCall), /before it was complete/],
    ['an error inside a 200', 'openai', events(beginsCall, { error: { code: 502, message: 'Busy' } }), /502\): Busy/],
    ["vLLM's error inside a 200", 'openai', events({ object: 'error', message: 'Engine died' }), /Engine died/],
    ['a call cut by the output limit', 'openai', cutByLength, /output limit/],
    ['a stream without done', 'ollama', jsonLines({ message: { tool_calls: [deletion] } }), /before it was complete/],
    ['an error object inside a 200', 'ollama', jsonLines({ error: { message: 'Runner died' } }), /Runner died/],
    ['a malformed call', 'ollama', jsonLines({ error: 'XML syntax error on line 3' }), /read its tool call/],
  ] as const)('%s from %s', async (_name, provider, reply, cause) => {
    const { server, agent } = await setUp({ coder: [reply, says('Done.')] });
    expect(await agent.turn(modelAt(server, provider))).toBe('replied');
    expect(agent.retries).toMatchObject([{ cause: expect.stringMatching(cause) }]);
    expect(agent.replies()).toEqual([{ kind: 'assistant', text: 'Done.', calls: [] }]);
  });
});

test.each(providers)("%s's hints say how long to wait, and retries come to an end", async (provider) => {
  const soon = fails(503, 'Queue full', { 'retry-after-ms': '5' });
  const past = fails(429, 'Slow down', { 'retry-after': new Date(0).toUTCString() });
  const { server, agent } = await setUp({
    coder: [fails(429, 'Quota exceeded', { 'retry-after': '0.05' }), past, soon, soon, soon, soon],
  });
  await expect(agent.turn(modelAt(server, provider))).rejects.toMatchObject(unavailable(/503\): Queue full/, /log/));
  expect(agent.retries.map(({ waitMs }) => waitMs)).toEqual([50, 0, 5, 5, 5]);
});

test('a very long hint is capped', async () => {
  const server = await startModelServer(onTestFinished, { coder: [fails(429, 'Later', { 'retry-after': '86400' })] });
  const reported = Promise.withResolvers<number>();
  const agent = await startAgent({ reportRetry: ({ waitMs }) => (reported.resolve(waitMs), null) });
  agent.turn(modelAt(server)).catch(() => {});
  expect(await reported.promise).toBe(60_000);
});

test('a model that is always cut off is asked to be brief, and then given up on', async () => {
  const { server, agent } = await setUp({ coder: [cutByLength, cutByLength, cutByLength] });
  await expect(agent.turn(modelAt(server))).rejects.toMatchObject({
    code: 'MODEL_RESPONSE_INVALID',
    recoverable: true,
  });
  expect(server.transcript('coder')).toMatch(/Be briefer/);
  expect(agent.called).toEqual([]);
});

test('what waiting cannot mend fails at once, with its cause and the next step, and without the key', async () => {
  const apiKey = 'sk-0123456789abcdef';
  const elsewhere = await startModelServer(onTestFinished);
  const cases = [
    ['openai', fails(401, `Incorrect key ${apiKey}`), /refused the API key/, /FORGEPILOT_API_KEY/],
    ['ollama', fails(403, `${apiKey} is not allowed`), /\[key\] is not allowed/, /key may use/],
    ['openai', answers(429, { error: { code: 'insufficient_quota', message: 'Pay' } }), /no credit/, /Add credit/],
    [
      'anthropic',
      answers(429, { error: { details: { error_code: 'enforced_spend_limit_reached' } } }),
      /no credit/,
      /Add credit/,
    ],
    ['anthropic', fails(400, 'Your credit balance is too low'), /no credit/, /Add credit/],
    [
      'anthropic',
      answers(404, { error: { type: 'not_found_error', message: 'model: test-model' } }),
      /no model/,
      /server offers/,
    ],
    ['anthropic', fails(500, 'Broken', { 'x-should-retry': 'false' }), /Broken/, /log/],
    ['openai', fails(500, 'image input is not supported'), /cannot see images/, /vision/],
    ['openai', fails(402, 'Pay'), /no credit/, /Add credit/],
    ['openai', fails(404, 'The model `test-model` does not exist.'), /no model "test-model"/, /server offers/],
    ['ollama', answers(404, { error: "model 'test-model' not found" }), /no model/, /ollama pull test-model/],
    ['ollama', answers(400, { error: 'test-model does not support tools' }), /cannot call tools/, /Choose/],
    ['openai', fails(400, '"auto" requires --enable-auto-tool-choice'), /switched off/, /--tool-call-parser/],
    ['openai', answers(200, '', { 'content-type': 'text/html' }), /other than a model's API/, /base URL/],
    ['openai', answers(200, { error: 'Unexpected endpoint or method.' }), /no such API/, /base URL/],
    ['openai', answers(200, { status: 'ok' }), /other than a model's API/, /base URL/],
    ['openai', answers(307, '', { location: `${elsewhere.url}/chat/completions` }), /redirects/, /not followed/],
  ] as const;
  const { server, agent } = await setUp({ coder: cases.map(([, reply]) => reply) });
  for (const [provider, , message, detail] of cases) {
    const error = await agent.turn(modelAt(server, provider, { apiKey })).catch((thrown) => thrown);
    expect(error).toMatchObject(unavailable(message, detail));
    expect(error.message + error.detail).not.toContain(apiKey);
  }
  expect([agent.retries, elsewhere.requests]).toEqual([[], []]);
});

test('a wrong address is named as such', async () => {
  const { server, agent } = await setUp();
  await expect(agent.turn(modelAt(server, 'openai', { baseUrl: server.origin }))).rejects.toMatchObject(
    unavailable(/no such API/, /ends in \/v1/),
  );
  await expect(agent.turn(modelAt(server, 'ollama', { baseUrl: server.url }))).rejects.toMatchObject(
    unavailable(/no such API/, /remove \/v1/),
  );
  await expect(
    agent.turn(modelAt(server, 'openai', { baseUrl: server.url.replace('http', 'https') })),
  ).rejects.toMatchObject(unavailable(/does not speak TLS/, /http:\/\//));
  server.close();
  await expect(agent.turn(modelAt(server, 'ollama'))).rejects.toMatchObject(
    unavailable(/ECONNREFUSED/, /ollama serve/),
  );
  expect(agent.retries).toEqual([]);
});

describe('set-up', () => {
  test.each(providers)('lists and tests the models of %s, and never retries', async (provider) => {
    const { server, agent } = await setUp({ probe: [says('Hello.'), fails(503)] }, { apiKey: 'right' });
    const model = modelAt(server, provider, { apiKey: 'right' });
    expect(await agent.worker.call('listModels', model)).toEqual(['test-model']);
    expect(await agent.worker.call('testModel', model)).toMatchObject({ callsTools: false });
    await expect(agent.worker.call('testModel', model)).rejects.toMatchObject(unavailable(/503/, /log/));
    expect(await agent.worker.call('testModel', model)).toEqual({ callsTools: true, latencyMs: expect.any(Number) });
    expect(server.requests[0]!.body.tools).toMatchObject([{ function: { parameters: { properties: {} } } }]);
    await expect(agent.worker.call('listModels', { ...model, apiKey: null })).rejects.toMatchObject(
      unavailable(/needs an API key/, /FORGEPILOT_API_KEY/),
    );
  });

  test('gives up on a silent server, and knows another service from a model server', async () => {
    const { server, agent } = await setUp();
    const silent = await listen(() => {});
    const other = await listen((_request, response) => answers(200, null).raw!(response));
    const list = (provider: Provider, baseUrl: string) =>
      expect(agent.worker.call('listModels', modelAt(server, provider, { baseUrl }))).rejects;
    await Promise.all(
      providers.flatMap((provider) => [
        list(provider, silent).toMatchObject(unavailable(/did not answer in time/, /stuck/)),
        list(provider, other).toMatchObject(unavailable(/other than a model's API/, /base URL/)),
      ]),
    );
  });

  test("goes by the capabilities in Ollama's description of a model", async () => {
    const { server, agent } = await setUp();
    const capabilitiesOf: Record<string, string[]> = { plain: ['completion'], thinker: ['tools', 'thinking'] };
    const chats: unknown[] = [];
    const baseUrl = await listen(async (request, response) => {
      const body = (await json(request)) as { model: string; think?: boolean };
      if (request.url === '/api/show') return answers(200, { capabilities: capabilitiesOf[body.model] }).raw!(response);
      chats.push([body.model, body.think]);
      jsonLines({ done: true }).raw!(response);
    });
    const check = (model: string) => agent.worker.call('testModel', modelAt(server, 'ollama', { baseUrl, model }));
    await expect(check('plain')).rejects.toMatchObject(unavailable(/"plain" cannot call tools/, /Choose/));
    await check('thinker');
    await check('old');
    expect(chats).toEqual([
      ['thinker', false],
      ['old', undefined],
    ]);
  });
});

describe('the way out', () => {
  test("is the caller's proxy, except for loopback, and is shut in offline mode", async () => {
    const seen: string[] = [];
    const proxyAs = (name: string) =>
      listen((request, response) => {
        seen.push(`${name} ${request.url}`);
        answers(200, { data: [{ id: 'proxied' }] }).raw!(response);
      });
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv('http_proxy', await proxyAs('environment'));
    const proxy = { http: (await proxyAs('caller')).replace('http://', '') };
    const { server, agent } = await setUp();
    const list = (baseUrl: string, offline: boolean) => {
      agent.offline = offline;
      return agent.worker.call('listModels', modelAt(server, 'openai', { baseUrl, proxy }));
    };

    expect(await list('http://models.invalid/v1', false)).toEqual(['proxied']);
    expect(await list(server.url, false)).toEqual(['test-model']);
    expect(await list(server.url, true)).toEqual(['test-model']);
    expect(await list(server.url.replace('127.0.0.1', 'localhost'), true)).toEqual(['test-model']);
    for (const baseUrl of ['http://models.invalid/v1', 'http://127.0.0.1.invalid/v1'])
      await expect(list(baseUrl, true)).rejects.toMatchObject(unavailable(/Offline mode/, /FORGEPILOT_OFFLINE/));
    expect(seen).toEqual(['caller http://models.invalid/v1/models']);
    expect(agent.announced.slice(0, 2)).toEqual([
      {
        url: 'http://models.invalid/v1/models',
        local: false,
        proxy: proxy.http,
        bytes: 0,
        files: [],
        commandOutput: false,
      },
      { url: `${server.url}/models`, local: true, bytes: 0, files: [], commandOutput: false },
    ]);
  });

  test('has limits on the first byte, on silence and on size', async () => {
    const origin = await listen((request, response) => {
      if (request.url !== '/silent') response.write(request.url === '/large' ? 'x'.repeat(2000) : 'x');
    });
    const limits = { firstByteMs: 1500, idleMs: 1500, maxResponseBytes: 1000 };
    const outbound = new Outbound({ proxy: {}, announce: async () => ({ offline: true }) }, limits);
    onTestFinished(() => outbound.close());
    const causeOf = (path: string) =>
      outbound
        .fetch(new URL(path, origin), {})
        .then((response) => response.text())
        .catch((error) => error.cause.code);
    expect(await Promise.all(['/silent', '/stalls', '/large'].map(causeOf))).toEqual([
      'UND_ERR_HEADERS_TIMEOUT',
      'UND_ERR_BODY_TIMEOUT',
      'UND_ERR_RES_EXCEEDED_MAX_SIZE',
    ]);
  });
});
