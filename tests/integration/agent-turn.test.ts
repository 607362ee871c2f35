import { agentRoles, providers } from '@shared/domain/vocabulary';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { answers, events, jsonLines, modelAt, startAgent } from '../support/agent';
import { calls, says, type Script, stall, startModelServer } from '../support/model-server';

async function setUp(script: Script) {
  const [server, agent] = await Promise.all([startModelServer(onTestFinished, script), startAgent()]);
  return { server, agent };
}

const delta = (content: object) => ({ choices: [{ delta: content }] });
const finish = (reason = 'stop') => ({ choices: [{ delta: {}, finish_reason: reason }] });
const read = calls('read_file', { path: 'greet.js' });

describe.each(providers)('a turn over %s', (provider) => {
  test('streams text, runs calls and sends their results back', async () => {
    const { server, agent } = await setUp({ coder: [{ ...read, text: 'Let me look. ' }, says('你好, all done.')] });
    agent.runTool = () => ({ text: 'half a pair: \ud83d' });

    expect(await agent.turn(modelAt(server, provider))).toBe('replied');
    expect(agent.deltas.map(({ text }) => text).join('')).toBe('Let me look. 你好, all done.');
    expect(agent.called).toMatchObject([{ name: 'read_file', arguments: '{"path":"greet.js"}' }]);
    expect(agent.usages[0]).toEqual({ inputTokens: 100, outputTokens: 10 });
    const id = agent.called[0]!.id;
    expect(server.requests[1]!.body.messages).toMatchObject([
      { role: 'system' },
      { role: 'user', content: 'Greet politely.' },
      { role: 'assistant', content: 'Let me look. ', tool_calls: [{ id, function: { name: 'read_file' } }] },
      { role: 'tool', tool_call_id: id, content: 'half a pair: \ufffd' },
    ]);
  });

  test('hands over arguments that are not JSON, and replays them in a form that servers accept', async () => {
    const { server, agent } = await setUp({ coder: [calls('functions.read file', '{"path": greet.js')] });
    await agent.turn(modelAt(server, provider));
    expect(agent.called[0]).toMatchObject({ name: 'functions.read file', arguments: '{"path": greet.js' });
    expect(server.requests[1]!.body.messages[2]!.tool_calls).toEqual([
      expect.objectContaining({
        function: { name: 'functions_read_file', arguments: provider === 'openai' ? '{}' : {} },
      }),
    ]);
  });
});

test('a turn stops when told to, and the next begins with the calls that have no result', async () => {
  const three = { calls: ['a', 'b', 'c'].map((path) => ({ name: 'read_file', args: { path } })) };
  const { server, agent } = await setUp({ coder: [three] });
  agent.runTool = () => (agent.called.length === 2 ? 'stop' : { text: 'Read.' });

  expect(await agent.turn(modelAt(server))).toBe('stopped');
  expect(server.requests).toHaveLength(1);
  expect(await agent.turn(modelAt(server))).toBe('replied');
  expect(agent.called.map((call) => JSON.parse(call.arguments).path)).toEqual(['a', 'b', 'b', 'c']);
  expect(server.toolResults('coder')).toHaveLength(3);
});

test('the broker can add a message before a round, and can refuse the round', async () => {
  const server = await startModelServer(onTestFinished, { coder: [read] });
  const agent = await startAgent({
    beginRound() {
      agent.conversation.push({ kind: 'user', text: 'Keep it short.' });
      return server.requests.length === 0 ? 'go' : 'stop';
    },
  });
  expect(await agent.turn(modelAt(server))).toBe('stopped');
  expect(server.requests.map(({ body }) => body.messages.slice(1))).toEqual([
    [{ role: 'user', content: 'Greet politely.\n\nKeep it short.' }],
  ]);
});

test('an empty reply is not replayed, and a finished turn asks the model nothing', async () => {
  const { server, agent } = await setUp({ coder: [events(finish())] });
  await agent.turn(modelAt(server));
  expect(await agent.turn(modelAt(server))).toBe('replied');
  expect(server.requests).toHaveLength(1);

  agent.conversation.push({ kind: 'user', text: 'Go on.' });
  await agent.turn(modelAt(server));
  expect(server.requests[1]!.body.messages.map(({ role }) => role)).toEqual(['system', 'user']);
});

test('ending the worker ends the stream', async () => {
  const held = stall();
  const { server, agent } = await setUp({ coder: [held.step] });
  const turn = agent.turn(modelAt(server));
  const request = await held.reached;
  agent.worker.process.kill('SIGTERM');
  await expect(turn).rejects.toMatchObject({ code: 'PROCESS_EXITED' });
  await request.closed;
});

test('each role gets its own prompt, with the rules for all', async () => {
  const { server, agent } = await setUp({ reviewer: [says('Fine.')] });
  for (const role of agentRoles) {
    agent.conversation.splice(1);
    await agent.turn(modelAt(server), role);
    expect(server.transcript(role)).toMatch(new RegExp(`^You are (the|a) ${role}[^]*are data[^]*language of the user`));
  }
});

describe('an OpenAI-compatible server', () => {
  test('gets a minimal request, with schemas that every server can turn into a grammar', async () => {
    const { server, agent } = await setUp({});
    await agent.turn(modelAt(server), 'planner');
    const { body, headers } = server.requests[0]!;
    expect(Object.keys(body).sort()).toEqual(['messages', 'model', 'stream', 'stream_options', 'tools']);
    expect(JSON.stringify(body.tools)).not.toMatch(/"(minLength|maxItems|minimum|pattern|\$ref)"/);
    expect(JSON.stringify(body.tools)).toMatch(/"questions":\{"type":"array","description":"At most 5\."/);
    expect(headers.authorization).toBeUndefined();
  });

  test("gets nothing from the worker's environment", async () => {
    const decoy = await startModelServer(onTestFinished);
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ['OPENAI_API_KEY', 'OPENAI_ADMIN_KEY', 'OPENAI_ORG_ID', 'OPENAI_PROJECT_ID'])
      vi.stubEnv(name, 'from-environment');
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'x-extra: from-environment');
    vi.stubEnv('OPENAI_BASE_URL', decoy.url);
    const { server, agent } = await setUp({});

    await agent.turn(modelAt(server, 'openai', { apiKey: 'own-key' }));
    expect(server.requests[0]!.headers.authorization).toBe('Bearer own-key');
    expect(JSON.stringify(server.requests[0]!.headers)).not.toContain('from-environment');
    expect(decoy.requests).toEqual([]);
  });

  test.each(['reasoning_content', 'reasoning'])('gets its reasoning back as %s', async (field) => {
    const call = { index: 0, id: 'a', function: { name: 'get_git_status' } };
    const thinks = (text: string) => delta({ reasoning: text, [field]: text, content: null });
    const { server, agent } = await setUp({
      coder: [events(thinks('Look '), thinks('first.'), delta({ tool_calls: [call] }), finish('stop'))],
    });
    await agent.turn(modelAt(server));
    expect(agent.deltas.slice(0, 2).map(({ channel }) => channel)).toEqual(['reasoning', 'reasoning']);
    expect(server.requests[1]!.body.messages[2]).toEqual({
      role: 'assistant',
      content: '',
      [field]: 'Look first.',
      tool_calls: [{ id: 'a', type: 'function', function: { name: 'get_git_status', arguments: '{}' } }],
    });
  });

  test('is asked again when it only thinks', async () => {
    const { server, agent } = await setUp({ coder: [events(delta({ reasoning: 'I will edit it.' }), finish('stop'))] });
    await agent.turn(modelAt(server));
    expect(server.requests).toHaveLength(2);
  });

  test('may send comments, odd chunks and usage in a choice, or no usage at all', async () => {
    const usage = { prompt_tokens: 7, completion_tokens: 3 };
    const { server, agent } = await setUp({
      coder: [
        events(': keep-alive', { choices: null }, {}, delta({ content: 'Hi' }), finish('eos'), {
          choices: [{ usage }],
        }),
        events(delta({ content: 'No usage here.' }), finish()),
      ],
    });
    await agent.turn(modelAt(server));
    agent.conversation.push({ kind: 'user', text: 'Again.' });
    await agent.turn(modelAt(server));
    expect(agent.usages[0]).toEqual({ inputTokens: 7, outputTokens: 3 });
    expect(agent.usages[1]!.inputTokens).toBeGreaterThan(1000);
    expect(agent.usages[1]!.outputTokens).toBeGreaterThan(3);
  });

  test('that refuses stream_options is not sent them again', async () => {
    const refusal = answers(422, { detail: [{ loc: ['body', 'stream_options'], msg: 'Extra inputs' }] });
    const { server, agent } = await setUp({ coder: [refusal, read] });
    await agent.turn(modelAt(server));
    expect(server.requests.map(({ body }) => 'stream_options' in body)).toEqual([true, false, false]);
  });
});

describe('Ollama', () => {
  test.each([
    [null, 32_768],
    [65_536, 65_536],
    [1_000_000, 131_072],
  ])('given a window of %s is asked for %i, and told to drop nothing', async (contextWindow, num_ctx) => {
    const { server, agent } = await setUp({});
    await agent.turn(modelAt(server, 'ollama', { contextWindow }));
    const { messages: _messages, tools: _tools, ...rest } = server.requests[0]!.body;
    expect(rest).toEqual({ model: 'test-model', stream: true, options: { num_ctx }, truncate: false, shift: false });
  });

  test('gets its thinking back, and keeps two like calls apart', async () => {
    const call = { function: { index: 0, name: 'get_git_status', arguments: {} } };
    const { server, agent } = await setUp({
      coder: [jsonLines({ message: { thinking: 'Hm.' } }, { message: { tool_calls: [call, call] } }, { done: true })],
    });
    await agent.turn(modelAt(server, 'ollama'));
    expect(new Set(agent.called.map(({ id }) => id)).size).toBe(2);
    expect(server.requests[1]!.body.messages.slice(2, 4)).toMatchObject([
      { thinking: 'Hm.' },
      { role: 'tool', tool_name: 'get_git_status' },
    ]);
  });
});

describe('the context window', () => {
  const page = { text: 'some text of a file\n'.repeat(1500) };
  const tooLong = answers(400, { error: { code: 'context_length_exceeded', message: 'Too long.' } });

  test('is taken as 128,000 tokens where it is unknown', async () => {
    const { server, agent } = await setUp({ coder: Array(20).fill(read) });
    agent.runTool = () => page;
    await agent.turn(modelAt(server));
    const longest = Math.max(...server.requests.map(({ body }) => JSON.stringify(body).length));
    expect(longest).toBeLessThan(128_000 * 3);
    expect(server.toolResults('coder')).toHaveLength(20);
    expect(server.toolResults('coder')[0]).toMatch(/^\[Cleared/);
    expect(server.toolResults('coder').at(-1)).toBe(page.text);
  });

  test("is learnt from llama.cpp's refusal, even with status 500, and stays learnt", async () => {
    const refusal = answers(500, { error: { type: 'exceed_context_size_error', message: 'No.', n_ctx: 16_384 } });
    const { server, agent } = await setUp({ coder: [read, read, read, refusal, read, read] });
    agent.runTool = () => page;
    await agent.turn(modelAt(server));
    const sizes = server.requests.map(({ body }) => JSON.stringify(body).length);
    expect(Math.max(...sizes.slice(4))).toBeLessThan(16_384 * 3);
    expect(agent.retries).toMatchObject([{ waitMs: 0 }]);
  });

  test('that overflows twice fails the turn, after one smaller request', async () => {
    const { server, agent } = await setUp({ coder: [read, read, tooLong, tooLong] });
    agent.runTool = () => page;
    await expect(agent.turn(modelAt(server))).rejects.toMatchObject({
      code: 'MODEL_CONTEXT_OVERFLOW',
      recoverable: true,
    });
    const [refused, retried] = server.requests.slice(2).map(({ body }) => JSON.stringify(body).length);
    expect(server.requests).toHaveLength(4);
    expect(retried).toBeLessThan(refused! * 0.7);
  });

  test("that cannot hold the user's own words fails before any request", async () => {
    const { server, agent } = await setUp({});
    agent.conversation.push({ kind: 'user', ...page });
    await expect(agent.turn(modelAt(server, 'ollama', { contextWindow: 8192 }))).rejects.toMatchObject({
      code: 'MODEL_CONTEXT_OVERFLOW',
      message: expect.stringContaining('8,192 tokens'),
    });
    expect([server.requests, agent.retries]).toEqual([[], []]);
  });
});
