import fs from 'node:fs';
import path from 'node:path';
import { providers } from '@shared/domain/vocabulary';
import { toolsOfferedTo } from '@shared/tools';
import type { ServedModel } from '@shared/workers/agent';
import { expect, onTestFinished, test } from 'vitest';
import { answers, events, jsonLines, modelAt } from '../support/agent';
import { startDialogue } from '../support/dialects';
import { calls, fails, says, stall } from '../support/model-server';
import { tempFolder } from '../support/project';

const read = calls('read_file', { path: 'greet.js' });

test("each preset is spoken to in its own words, and asked for its model's window", async () => {
  const { server, agent, sentBy } = await startDialogue();
  Object.assign(server.documents, {
    '/props': { default_generation_settings: { n_ctx: 20_000 } },
    '/v1/models': { data: [{ id: 'anthropic/m', max_model_len: 30_000, context_length: 40_000 }] },
    '/api/v0/models': { data: [{ id: 'anthropic/m', loaded_context_length: 50_000 }] },
  });
  const template = { chat_template_kwargs: { enable_thinking: true, reasoning_effort: 'low' }, max_tokens: 900 };
  for (const [preset, window, fields] of [
    ['openai', 128_000, { reasoning_effort: 'low', max_completion_tokens: 900 }],
    ['deepseek', 128_000, { thinking: { type: 'enabled' }, max_tokens: 900 }],
    ['qwen', 128_000, { enable_thinking: true, max_tokens: 900 }],
    ['llama.cpp', 20_000, template],
    ['vllm', 30_000, template],
    ['openrouter', 40_000, { reasoning: { effort: 'low' }, cache_control: { type: 'ephemeral' }, max_tokens: 900 }],
    ['lm-studio', 50_000, { reasoning_effort: 'low', max_tokens: 900 }],
  ] as const) {
    const model = modelAt(server, 'openai', {
      preset,
      model: 'anthropic/m',
      reasoning: 'low',
      maxOutputTokens: 900,
      temperature: 0,
    });
    const { messages: _messages, tools: _tools, stream_options: _options, ...rest } = await sentBy(model);
    expect(rest, preset).toEqual({ model: 'anthropic/m', stream: true, temperature: 0, ...fields });
    expect(agent.reports.at(-1)!.shape!.window, preset).toBe(window);
  }
  const clamped = await sentBy(modelAt(server, 'openai', { contextWindow: 20_000, maxOutputTokens: 50_000 }));
  expect(clamped.max_tokens).toBeLessThan(19_000);
});

test('a refused field is renamed or dropped once, and that is remembered', async () => {
  const refuses = (param: string, message: string) => answers(400, { error: { param, message } });
  const { server, agent, sentBy } = await startDialogue({
    coder: [
      refuses('max_tokens', "Use 'max_completion_tokens' instead."),
      refuses('temperature', 'Only 1.'),
      says('A'),
      says('B'),
      refuses('temperature', 'Only 1.'),
    ],
  });
  const model = modelAt(server, 'openai', { maxOutputTokens: 900, temperature: 0.2 });
  await sentBy(model);
  expect(Object.keys(await sentBy(model)).filter((key) => /tokens|temp/.test(key))).toEqual(['max_completion_tokens']);
  expect(agent.reports.map(({ httpStatus }) => httpStatus)).toEqual([400, 400, 200, 200]);
  expect(agent.retries[1]!.cause).toMatch(/refused temperature/);
  await expect(sentBy(model)).rejects.toThrow(/Only 1/);
});

test("DeepSeek gets reasoning_content with another model's calls, and a server that refuses it gets none", async () => {
  const call = { id: 'a', function: { name: 'get_git_status' } };
  const thinks = events({
    choices: [{ delta: { reasoning_content: 'Hm.', tool_calls: [call] }, finish_reason: 'stop' }],
  });
  const { server, sentBy } = await startDialogue({
    coder: [
      read,
      fails(400, 'The `reasoning_content` in the thinking mode must be passed back to the API.'),
      says('A'),
      thinks,
      fails(400, "property 'reasoning_content' is unsupported"),
    ],
  });
  const replayedTo = async (model: string) =>
    ((await sentBy(modelAt(server, 'openai', { model }))).messages as object[])[2];
  expect(await replayedTo('deepseek')).toMatchObject({ reasoning_content: '' });
  expect(await replayedTo('strict')).not.toHaveProperty('reasoning_content');
});

test('a tool travels under a plain name, one with a refused schema is left out, and a failed grammar gets fewer', async () => {
  const { server, agent } = await startDialogue({
    coder: [
      fails(400, "Invalid schema for function 'docs_odd': no."),
      calls('docs_search'),
      fails(400, 'failed to parse grammar'),
    ],
  });
  const more = ['docs.search', 'docs.odd'].map((name) => ({ name, description: '', parameters: {} }));
  await agent.worker.call('runTurn', {
    role: 'coder',
    model: modelAt(server),
    tools: [...toolsOfferedTo('coder'), ...more],
  });
  expect(agent.called).toMatchObject([{ name: 'docs.search' }]);
  const offered = server.requests.map(({ body }) =>
    body.tools!.map((tool) => tool.function.name).filter((name) => name.startsWith('docs')),
  );
  expect(offered).toEqual([['docs_search', 'docs_odd'], ['docs_search'], ['docs_search'], []]);
  expect(agent.reports.at(-1)!.shape).toMatchObject({ compact: true });
});

test('a call written as text is run once, and a broken one is sent back twice', async () => {
  const whole = '<think>Read it.</think><tool_call>{"name":"read_file","arguments":{"path":"a"}}</tool_call>';
  const broken = says(whole.slice(0, -15));
  const { server, agent } = await startDialogue({ coder: [broken, says(whole), broken, broken, broken] });
  await expect(agent.turn(modelAt(server))).rejects.toMatchObject({
    code: 'MODEL_RESPONSE_INVALID',
    context: { unreadableCalls: 3 },
  });
  expect(agent.replies()).toMatchObject([{ text: '', calls: agent.called }]);
  expect(agent.called).toMatchObject([{ name: 'read_file', arguments: '{"path":"a"}' }]);
  expect(server.transcript('coder')).toMatch(/could not be read/);
});

test("Ollama is given the profile's options, and is caught cutting a prompt", async () => {
  const { server, agent, sentBy } = await startDialogue({
    coder: [jsonLines({ message: { content: 'Eh?' }, done: true, prompt_eval_count: 32_768 })],
  });
  const model = modelAt(server, 'ollama', { maxOutputTokens: 900, temperature: 0, reasoning: 'high' });
  expect(await sentBy(model)).toMatchObject({ options: { num_ctx: 32_768, num_predict: 900, temperature: 0 } });
  expect(agent.retries).toMatchObject([{ cause: expect.stringMatching(/does not fit/) }]);
  expect(agent.replies()).toMatchObject([{ text: 'That is all.' }]);

  const thinking = [];
  for (const family of ['qwen3', 'gptoss']) {
    server.documents['/api/show'] = { capabilities: ['tools', 'thinking'], details: { family } };
    for (const reasoning of ['off', 'high'] as const) thinking.push((await sentBy({ ...model, reasoning })).think);
  }
  expect(thinking).toEqual([false, true, 'low', 'high']);
});

test('text that takes more tokens than estimated gets a smaller budget', async () => {
  const dense = (request: { body: object }) =>
    answers(200, {
      choices: [{ message: { tool_calls: [{ function: { name: 'get_git_status' } }] }, finish_reason: 'tool_calls' }],
      usage: {
        prompt_tokens: Math.round(JSON.stringify(request.body).length / 2),
        prompt_tokens_details: { cached_tokens: 64 },
      },
    });
  const { server, agent } = await startDialogue({ coder: [dense] });
  await agent.turn(modelAt(server));
  const [first, second] = agent.reports;
  expect(first!.usage).toMatchObject({ cacheReadTokens: 64 });
  expect(second!.shape!.budget).toBeLessThan(first!.shape!.budget * 0.7);
});

test('an overflow that the output limit caused lowers the limit, and leaves the conversation its room', async () => {
  const refusal = "This model's maximum context length is 32768 tokens. However, you requested 68000 tokens.";
  const { server, agent } = await startDialogue({ coder: [fails(400, refusal)] });
  await agent.turn(modelAt(server, 'openai', { maxOutputTokens: 64_000 }));
  expect(agent.reports.map(({ shape }) => shape!.window)).toEqual([128_000, 32_768]);
  expect(server.requests[1]!.body.max_tokens).toBeLessThan(32_768);
});

test("the profile's timeout and retries hold", async () => {
  const { server, agent } = await startDialogue({ coder: [fails(503), stall().step] });
  await expect(agent.turn(modelAt(server, 'openai', { retries: 0 }))).rejects.toThrow(/503/);
  await expect(agent.turn(modelAt(server, 'openai', { timeoutSeconds: 0.5 }))).rejects.toThrow(
    /did not answer in time/,
  );
  expect(agent.retries).toEqual([]);
});

test.each(providers)(
  '%s gets images only with vision, and its requests are on record without a key',
  async (provider) => {
    const { server, agent } = await startDialogue({
      coder: [fails(503, 'Not for team-secret-1', { 'retry-after': '0' })],
    });
    const [artifactFolder, rawFolder] = [tempFolder(onTestFinished), tempFolder(onTestFinished)];
    fs.writeFileSync(path.join(artifactFolder, 'shot.png'), 'pixels');
    const images = ['shot.png', 'gone.png'].map((name) => ({ artifact: name, name, mediaType: 'image/png' as const }));
    async function sentWith(more: Partial<ServedModel>) {
      agent.conversation.splice(0, Infinity, { kind: 'user', text: 'Use own-key and team-secret-1.', images });
      const model = modelAt(server, provider, { apiKey: 'own-key', headers: { 'X-Team': 'team-secret-1' }, ...more });
      await agent.worker.call('runTurn', { role: 'coder', model, tools: toolsOfferedTo('coder'), artifactFolder });
      return JSON.stringify(server.requests.at(-1)!.wire.messages);
    }

    expect(await sentWith({})).toMatch(/shot\.png.*cannot be shown/);
    const seen = await sentWith({ vision: true, rawFolder });
    expect(seen).toContain(btoa('pixels'));
    expect(seen.match(/\w+\.png/g)).toEqual(['gone.png']);
    expect(server.requests[0]!.headers['x-team']).toBe('team-secret-1');
    expect(agent.retries[0]!.cause).toContain('Not for [key]');
    expect(agent.reports).toMatchObject([
      { httpStatus: 503, errorCode: 'MODEL_UNAVAILABLE', usage: null, firstTokenMs: null, rawFile: null },
      {
        httpStatus: 200,
        errorCode: null,
        usage: { inputTokens: 100 },
        firstTokenMs: expect.any(Number),
        shape: { entries: 1 },
      },
      { rawFile: fs.readdirSync(rawFolder).join() },
    ]);
    expect(fs.readFileSync(path.join(rawFolder, agent.reports[2]!.rawFile!), 'utf8')).toContain('Use [key] and [key].');
  },
);
