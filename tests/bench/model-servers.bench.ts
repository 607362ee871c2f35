// The built agent against real Ollama and llama.cpp servers, which this starts on loopback. See docs/model-servers.md.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import path from 'node:path';
import type { ServedModel } from '@shared/workers/agent';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { startAgent } from '../support/agent';
import { tempFolder } from '../support/project';

const WINDOW = 5120;
const shortAnswers = { apiKey: null, proxy: {}, maxOutputTokens: 60, temperature: 0, retries: 0 };
const question = { system: 'Answer in one short sentence.', text: 'What is the capital of France?' };
/** One token for each digit, so it passes our estimate and overflows only on the server. */
const digits = `Add these up: ${'1234567890'.repeat(600)}`;

/** ChatML with calls in tags. Ollama offers tools only to a model whose template has a place for them. */
const template = `<|im_start|>system
{{ .System }}{{ range .Tools }}
{{ . }}{{ end }}<|im_end|>
{{ range .Messages }}{{ if ne .Role "system" }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls }}<tool_call>
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
</tool_call>{{ end }}{{ end }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
`;
/** The same for llama.cpp, which works out its parser from the template. */
const jinja = `{% for message in messages %}<|im_start|>{{ message.role }}
{{ message.content }}{% if loop.first and tools %}{% for tool in tools %}
{{ tool | tojson }}{% endfor %}{% endif %}{% for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant
{% endif %}`;

const cleanUps: (() => unknown)[] = [];
const models = {} as Record<'Ollama' | 'llama.cpp', ServedModel>;

async function freeHost() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return `127.0.0.1:${port}`;
}

async function serve(program: string, args: string[], env: NodeJS.ProcessEnv, health: string) {
  const child = spawn(program, args, { env, stdio: 'ignore' });
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  cleanUps.push(() => (child.kill(), exited));
  await vi.waitFor(async () => expect((await fetch(health)).ok).toBe(true), { timeout: 120_000, interval: 250 });
}

/** A model this small makes a call only by copying a pattern. */
async function turnAfterExamples(model: ServedModel) {
  const agent = await startAgent({ beginRound: () => (agent.called.length > 0 ? 'stop' : 'go') });
  const asks = (id: string) =>
    ({ kind: 'user', text: `Call {"name": "read_file", "arguments": {"path":"${id}.js"}}` }) as const;
  agent.conversation.length = 0;
  for (const id of ['a', 'b', 'c']) {
    agent.conversation.push(
      asks(id),
      { kind: 'assistant', text: '', calls: [{ id, name: 'read_file', arguments: `{"path":"${id}.js"}` }] },
      { kind: 'tool', callId: id, name: 'read_file', text: 'Empty.', isError: false },
    );
  }
  agent.conversation.push(asks('d'));
  await agent.turn({ ...model, compact: true }, 'analyst');
  return agent;
}

beforeAll(async () => {
  const source = process.env.BENCH_MODEL;
  if (!source) throw new Error('Set BENCH_MODEL to a folder with the safetensors of a small ChatML model.');
  const home = tempFolder((cleanUp) => cleanUps.push(cleanUp));
  const [ollama, llama] = [await freeHost(), await freeHost()];
  const env = { PATH: process.env.PATH, HOME: home, OLLAMA_HOST: ollama, OLLAMA_NO_CLOUD: '1', OMP_NUM_THREADS: '1' };
  const run = (...args: string[]) => execFileSync('ollama', args, { env, encoding: 'utf8', stdio: 'pipe' });
  function create(name: string, ...lines: string[]) {
    fs.writeFileSync(path.join(home, 'Modelfile'), lines.join('\n'));
    run('create', name, '-f', path.join(home, 'Modelfile'));
  }

  await serve('ollama', ['serve'], env, `http://${ollama}/`);
  create('plain', `FROM ${path.resolve(source)}`, 'PARAMETER num_thread 1');
  create('small', 'FROM plain', `TEMPLATE """${template}"""`);
  // Ollama learns the tag from this condition. Without it, the model's calls reach us as text.
  create('unparsed', 'FROM plain', `TEMPLATE """${template.replace('if .ToolCalls', 'if true')}"""`);
  // Ollama has converted the weights to the GGUF file that llama.cpp needs.
  const gguf = /^FROM (.+)$/m.exec(run('show', 'plain', '--modelfile'))![1]!;
  const options = ['--host', '127.0.0.1', '--port', llama.split(':')[1]!, '-c', `${WINDOW}`, '-t', '1', '-np', '1'];
  const args = ['-m', gguf, '--alias', 'small', '--api-key', 'right', '--jinja', '--chat-template', jinja, ...options];
  await serve('llama-server', args, env, `http://${llama}/health`);

  models.Ollama = {
    ...shortAnswers,
    provider: 'ollama',
    baseUrl: `http://${ollama}`,
    model: 'small',
    contextWindow: WINDOW,
  };
  models['llama.cpp'] = {
    ...shortAnswers,
    provider: 'openai',
    preset: 'llama.cpp',
    baseUrl: `http://${llama}/v1`,
    apiKey: 'right',
    model: 'small',
    contextWindow: null,
  };
});

afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

describe.each(['Ollama', 'llama.cpp'] as const)('%s', (name) => {
  const note = (what: string, value: unknown) => console.log(`${name}, ${what}: ${JSON.stringify(value)}`);

  test('lists its model, streams an answer and counts it', async () => {
    const agent = await startAgent();
    expect((await agent.worker.call('listModels', models[name])).join()).toContain('small');
    const answer = await agent.worker.call('complete', { model: models[name], prompt: question });
    note('answer', [answer, agent.reports]);
    expect(answer.text).toContain('Paris');
    expect(agent.reports).toMatchObject([{ httpStatus: 200, firstTokenMs: expect.any(Number), usage: answer.usage }]);
  });

  test('says that a reply was cut, and that a prompt does not fit', async () => {
    const agent = await startAgent();
    const ask = (more: object, text: string) =>
      agent.worker.call('complete', { model: { ...models[name], ...more }, prompt: { ...question, text } });
    await expect(ask({ maxOutputTokens: 2 }, question.text)).rejects.toMatchObject({
      message: expect.stringContaining('cut off'),
    });
    const error = await ask({}, digits).catch((thrown) => thrown);
    note('overflow', [error.message, agent.reports.at(-1)]);
    expect(error).toMatchObject({ code: 'MODEL_CONTEXT_OVERFLOW' });
  });

  test('takes replayed calls and their results, and its parser hands over the call that follows', async () => {
    const agent = await turnAfterExamples(models[name]);
    note('call', [agent.called, agent.reports]);
    expect(agent.called).toMatchObject([{ name: 'read_file', arguments: expect.stringContaining('d.js') }]);
    expect(agent.deltas).toEqual([]);
    expect(agent.reports).toMatchObject([{ shape: { window: WINDOW } }]);
  });

  test('is checked, and found weak', async () => {
    const agent = await startAgent();
    const check = await agent.worker.call('checkModel', { ...models[name], maxOutputTokens: 40 });
    note('check', [check, agent.reports.map(({ usage }) => usage?.inputTokens)]);
    expect(check).toMatchObject({ compact: true, context: { window: WINDOW } });
  });
});

test.each(['planner', 'coder', 'reviewer'] as const)(
  "llama.cpp makes a grammar of the %s's full set of tools",
  async (role) => {
    const agent = await startAgent({
      announceRequest: () =>
        agent.reports.length > 0 ? Promise.reject(new Error('Once is enough.')) : { offline: true },
    });
    // Without the preset the window is not asked for, so the tools are not made compact.
    await agent.turn({ ...models['llama.cpp'], maxOutputTokens: 1, preset: undefined }, role).catch(() => {});
    console.log(
      `llama.cpp, the ${role}'s prompt and tools: ${JSON.stringify([agent.reports[0]?.usage, agent.retries[0]])}`,
    );
    expect(agent.reports[0]).toMatchObject({ httpStatus: 200, shape: { compact: false } });
  },
);

test("a call that Ollama's parser misses is recovered from the text", async () => {
  const agent = await turnAfterExamples({ ...models.Ollama, model: 'unparsed' });
  expect(agent.deltas.map(({ text }) => text).join('')).toContain('<tool_call>');
  expect(agent.called).toMatchObject([{ name: 'read_file', arguments: '{"path":"d.js"}' }]);
});

test('each names what is wrong with the set-up', async () => {
  const agent = await startAgent();
  const failure = (model: ServedModel) => agent.worker.call('testModel', model).catch(({ message }) => message);
  expect(await failure({ ...models.Ollama, model: 'absent' })).toMatch(/has no model "absent"/);
  expect(await failure({ ...models.Ollama, model: 'plain' })).toMatch(/cannot call tools/);
  expect(await failure({ ...models['llama.cpp'], apiKey: 'wrong' })).toMatch(/refused the API key/);

  // The registry is a loopback port of ours with nothing behind it.
  const pull = agent.worker.call('pullModel', { ...models.Ollama, model: `${await freeHost()}/library/absent` });
  await expect(pull).rejects.toMatchObject({ message: expect.stringMatching(/could not pull.*refused/) });
  expect(agent.progress).toMatchObject([{ stage: 'pulling manifest' }]);
});
