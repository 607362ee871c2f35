import { expect, onTestFinished, test } from 'vitest';
import { connectClient, startBench } from '../support/client';
import { fails, plans, startModelServer } from '../support/model-server';

const noModel = { FORGEPILOT_PROVIDER: undefined, FORGEPILOT_BASE_URL: undefined, FORGEPILOT_MODEL: undefined };

test('a local Ollama is found, tested, saved and used', async () => {
  const { client, model } = await startBench({ env: noModel });
  expect((await client.call('models.overview', {})).active).toBeNull();
  expect(await client.call('models.findOllama', {})).toEqual({ baseUrl: model.origin, models: ['test-model'] });
  const draft = { provider: 'ollama', baseUrl: ` ${model.origin}/ `, model: 'test-model' } as const;
  expect((await client.call('models.test', { draft })).callsTools).toBe(true);
  expect((await client.call('models.save', { draft })).profiles).toMatchObject([
    { baseUrl: model.origin, keySource: 'none' },
  ]);
  expect(await client.runTask({ mode: 'analyze' })).toMatchObject({
    status: 'completed',
    model: { name: 'test-model' },
  });

  model.close();
  expect((await client.call('models.findOllama', {})).models).toBeNull();
});

test("the environment's key goes only to a profile that asks for it", async () => {
  const bench = await startBench({ env: { ...noModel, FORGEPILOT_API_KEY: 'from-the-environment' } });
  const { client, model } = bench;
  const draft = { provider: 'openai', baseUrl: model.url, model: 'test-model' } as const;
  const keySent = async () => (await client.call('models.test', {}), model.requests.at(-1)!.headers.authorization);

  await client.call('models.save', { draft, name: 'keyless' });
  expect((await keySent()) ?? '').not.toContain('from-the-environment');
  await client.call('models.save', { draft: { ...draft, keyFromEnvironment: true }, name: 'keyed' });
  expect(await keySent()).toBe('Bearer from-the-environment');

  const without = await connectClient(bench, { FORGEPILOT_API_KEY: '' });
  await expect(without.call('models.test', {})).rejects.toMatchObject({
    message: expect.stringContaining('FORGEPILOT_API_KEY'),
  });
  expect(await client.call('models.remove', { name: 'keyed' })).toMatchObject({
    active: null,
    profiles: [{ name: 'keyless' }],
  });
  expect((await client.call('models.use', { name: 'keyless' })).active).toMatchObject({
    source: 'profile',
    name: 'keyless',
  });
});

// The workbench cuts off the keychain by its D-Bus address, which only Linux uses.
test.runIf(process.platform === 'linux')('without a keychain a key is refused, and nothing is saved', async () => {
  const { client, model } = await startBench({ env: noModel });
  const draft = { provider: 'openai', baseUrl: model.url, model: 'test-model', apiKey: 'typed-in' } as const;
  await expect(client.call('models.save', { draft })).rejects.toMatchObject({
    code: 'KEYCHAIN_UNAVAILABLE',
    detail: expect.stringContaining('FORGEPILOT_API_KEY'),
  });
  expect(await client.call('models.overview', {})).toMatchObject({ keychainAvailable: false, profiles: [] });
});

test('a task is not moved to another server without a word, nor kept on one that failed', async () => {
  const { json, run, model } = await startBench({ script: { planner: [plans(['greet.js'])], analyst: [fails(401)] } });
  const saved = await startModelServer(onTestFinished);
  await json(['models', 'add', 'test-model', '--url', saved.url, '--no-test']);
  const planned = await json(['run', 'Greet']);

  const failed = await json(['run', 'Why?', '--mode', 'analyze']);
  expect((await json(['resume', failed.id], noModel)).status).toBe('completed');
  expect(saved.requests.map(({ role }) => role)).toEqual(['analyst']);

  await run(['stop']);
  expect((await json(['approve', planned.id], noModel)).error).toMatchObject({
    message: expect.stringContaining(model.url),
    detail: expect.stringContaining(saved.url),
  });
  expect(saved.requests).toHaveLength(1);
  expect((await json(['resume', planned.id], noModel)).status).toBe('awaitingPatchApproval');
});
