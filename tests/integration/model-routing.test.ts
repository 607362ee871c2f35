import fs from 'node:fs';
import type { ModelDraft } from '@shared/api/models';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connectClient, startBench } from '../support/client';
import { calls, fails, plans, says, type Script, stall, startModelServer } from '../support/model-server';
import { textOfAllFiles } from '../support/project';

const noModel = { FORGEPILOT_PROVIDER: undefined, FORGEPILOT_BASE_URL: undefined, FORGEPILOT_MODEL: undefined };
const onePixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

async function startModels(env: Record<string, string> = {}) {
  const bench = await startBench({ env: { ...noModel, ...env } });
  /** Saves a profile with a server of its own. */
  async function serve(
    name: string,
    script: Script = {},
    { use = false, ...fields }: Partial<ModelDraft> & { use?: boolean } = {},
  ) {
    const server = await startModelServer(onTestFinished, script);
    const draft = { provider: 'openai', baseUrl: server.url, model: `${name}-model`, ...fields } as const;
    await bench.client.call('models.save', { name, draft, use });
    return { ...server, roles: () => server.requests.map(({ role }) => role) };
  }
  return { ...bench, serve };
}

test('roles get their models, a fallback repeats no tool, and every request is accounted for', async () => {
  const { client, serve, run } = await startModels();
  const main = await serve(
    'main',
    { planner: [plans(['new.txt'])] },
    { use: true, prices: { input: 1000, output: 10_000 } },
  );
  const creates = calls('create_file', { path: 'new.txt', content: 'New\n' });
  const coder = await serve('coder', { coder: [creates, fails(503), fails(503)] }, { retries: 1 });
  const cloud = await serve('a-cloud', {}, { model: 'large:cloud' });
  await client.call('models.assign', { duty: 'coder', name: 'coder' });
  await client.call('models.setRouting', { fallback: true });

  const task = await client.runTask({ checks: [] });
  expect(task).toMatchObject({ status: 'awaitingPatchApproval', changes: [{ path: 'new.txt' }] });
  expect([coder.roles(), main.roles(), cloud.roles()]).toEqual([
    ['coder', 'coder', 'coder'],
    ['planner', 'coder', 'reviewer'],
    [],
  ]);
  expect(main.toolResults('coder')).toEqual(coder.toolResults('coder'));
  const events = await client.events(task.id);
  expect(events.filter((event) => event.type === 'tool-start' && event.tool === 'create_file')).toHaveLength(1);
  expect(events.filter(({ type }) => type === 'model-switched')).toMatchObject([
    { role: 'coder', failed: 'coder', model: 'main' },
  ]);

  const total = { requests: 6, failures: 2, inputTokens: 400, outputTokens: 40, costUsd: expect.closeTo(0.6) };
  expect(task.usage.costUsd).toBeCloseTo(0.6);
  expect((await client.call('usage.task', { taskId: task.id })).total).toMatchObject(total);
  expect(await client.call('usage.summary', {})).toMatchObject({ total, days: [total], models: { length: 2 } });
  expect((await client.call('usage.tasks', {})).tasks).toMatchObject([{ taskId: task.id, ...total }]);
  const newer = await client.call('usage.requests', { taskId: task.id, limit: 3 });
  const older = await client.call('usage.requests', { taskId: task.id, limit: 3, before: newer.next! });
  expect(older.next).toBeNull();
  expect([...newer.requests, ...older.requests].map(({ profile, httpStatus }) => `${profile} ${httpStatus}`)).toEqual([
    'main 200',
    'main 200',
    'coder 503',
    'coder 503',
    'coder 200',
    'main 200',
  ]);
  expect((await run(['usage', 'task', task.id])).stdout).toMatch(/Total +6 +2 .*\$0\.6000[^]*503 MODEL_UNAVAILABLE/);
  expect((await run(['models', 'route'])).stdout).toMatch(
    /coder +coder +assigned +main[^]*a-cloud is remote[^]*1 of 3/,
  );
});

test("a profile's concurrency holds across tasks, and is not held while a tool or a subagent works", async () => {
  const { client, serve } = await startModels();
  const held = stall(calls('research', { question: 'Where is the greeting?' }));
  const narrow = await serve('narrow', { analyst: [held.step] }, { use: true, concurrency: 1 });
  const other = await serve('other', {}, { prices: { input: 1, output: 1 } });
  const first = await client.create({ mode: 'analyze' });
  await held.reached;
  const second = await client.create({ mode: 'analyze' });
  // Begun after the second and carried to its end, which gives the second the time to ask.
  expect((await client.runTask({ mode: 'analyze', profile: 'other' })).model.name).toBe('other-model');
  expect([narrow.roles(), other.roles()]).toEqual([['analyst'], ['analyst']]);

  held.release();
  for (const id of [first, second]) expect((await client.settled(id)).status).toBe('completed');
  expect(narrow.roles().sort()).toEqual(['analyst', 'analyst', 'analyst', 'researcher']);
  await expect(client.create({ profile: 'unknown' })).rejects.toMatchObject({ code: 'INVALID_INPUT' });
});

test('the vision model describes an image, and debug mode keeps requests but no secret', async () => {
  const secret = 'gateway-secret-0123456789';
  const { client, serve, home } = await startModels({ GATEWAY: secret });
  const blind = await serve('blind', {}, { use: true, headers: [{ name: 'X-Gate', variable: 'GATEWAY' }] });
  const eyes = await serve('eyes', { summariser: [says('A red button lies over the title.')] });
  await client.call('models.assign', { duty: 'vision', name: 'eyes' });
  expect(await client.call('models.setDebug', { on: true })).toMatchObject({ debug: true, files: 0 });

  const attachments = [{ name: 'shot.png', content: onePixel }];
  const task = await client.runTask({ mode: 'analyze', goal: `Why does ${secret} fail?`, attachments });
  expect(JSON.stringify(eyes.requests[0]!.wire)).toContain(onePixel);
  expect(JSON.stringify(blind.requests[0]!.wire)).toContain('A red button lies over the title.');
  expect(JSON.stringify(blind.requests[0]!.wire)).not.toMatch(new RegExp(`${secret}|iVBORw0KGgo`));
  expect(blind.requests[0]!.headers['x-gate']).toBe(secret);
  expect(await client.events(task.id)).toContainEqual(expect.objectContaining({ notice: 'rawRequests' }));

  const { requests } = await client.call('usage.requests', { taskId: task.id });
  expect(requests.map(({ purpose }) => purpose)).toEqual(['analyst', 'vision']);
  expect(fs.readFileSync(requests[0]!.rawFile!, 'utf8')).toContain('A red button');
  expect(textOfAllFiles(`${home}/raw-requests`)).not.toContain(secret);
  expect(await client.call('models.setDebug', { on: false })).toMatchObject({ files: 2 });
  expect(await client.call('models.deleteRawRequests', {})).toMatchObject({ debug: false, files: 0 });
});

test("a fallback that cannot see is told of the image, and a local task's summary stays local", async () => {
  const { client, serve } = await startModels();
  const cloud = await serve('cloud', {}, { use: true, model: 'large:cloud' });
  await serve('seeing', { analyst: [calls('read_file', { path: 'greet.js' }), fails(401)] }, { vision: true });
  const blind = await serve('blind', { summariser: [says('It greets.')] }, { tags: ['spare'] });
  await serve('eyes', { summariser: [says('A red button.')] });
  await client.call('models.assign', { duty: 'planner', name: 'seeing' });
  await client.call('models.assign', { duty: 'vision', name: 'eyes' });
  await client.call('models.setRouting', { fallback: true, tag: 'spare' });

  const attachments = [{ name: 'shot.png', content: onePixel }];
  const { id: taskId, status } = await client.runTask({ mode: 'analyze', attachments });
  expect(status).toBe('completed');
  expect(blind.transcript('analyst').match(/Attached image|A red button/g)).toEqual(['Attached image', 'A red button']);

  const summarise = () => client.call('context.choose', { taskId, id: 'c1', choice: 'summarise' });
  expect(await summarise()).toMatchObject({ state: 'summarised' });
  expect(blind.roles()).toEqual(['analyst', 'summariser']);
  await client.call('models.remove', { name: 'blind' });
  await expect(summarise()).rejects.toMatchObject({ message: expect.stringContaining('no remote one unasked') });
  expect(cloud.roles()).toEqual([]);
});

test('a profile is added and edited field by field, and bad input changes nothing', async () => {
  const { client, model, json, home } = await startModels({ TEAM_KEY: 'key-of-the-team', GATEWAY: 'open-sesame' });
  const added = await json([
    ...[
      'models',
      'add',
      'test-model',
      '--name',
      'full',
      '--preset',
      'vllm',
      '--url',
      model.url,
      '--key-env',
      'TEAM_KEY',
    ],
    ...['--header-env', 'X-Gate=GATEWAY', '--temperature', '0.2', '--prices', '3/15/0.3', '--tag', 'Fast,cheap'],
  ]);
  expect(added.profiles).toMatchObject([
    { keyVariable: 'TEAM_KEY', prices: { cacheRead: 0.3 }, tags: ['fast', 'cheap'] },
  ]);
  const edited = await json(['models', 'edit', 'full', '--plain-header', 'X-Team: blue', '--clear', 'tags', 'prices']);
  expect(edited.profiles).toMatchObject([{ temperature: 0.2, prices: null, keySource: 'environment' }]);
  expect(edited.profiles[0].tags).toBeUndefined();
  await client.call('models.test', {});
  expect(model.requests.at(-1)).toMatchObject({
    headers: { authorization: 'Bearer key-of-the-team', 'x-gate': 'open-sesame', 'x-team': 'blue' },
    body: { temperature: 0.2 },
  });
  expect((await client.call('usage.requests', {})).requests).toMatchObject([
    { purpose: 'check', profile: 'full', inputTokens: 100, costUsd: null },
    { purpose: 'check', profile: 'full', costUsd: expect.closeTo(0.00045, 6) },
  ]);

  const refused: Partial<ModelDraft>[] = [
    { proxy: 'http://me:never-stored@localhost:1' },
    { headers: [{ name: 'X-Api-Key', text: 'never-stored' }] },
    { headers: [{ name: 'X-Two', secret: 'never-stored\r\nX-Three: 3' }] },
    { headers: [{ name: 'Host', text: 'other' }] },
    { headers: [{ name: 'X-New' }] },
    { keyVariable: 'sk-never-stored' },
    { temperature: 3 },
    { model: ' ' },
  ];
  for (const changes of refused)
    await expect(client.call('models.edit', { name: 'full', changes })).rejects.toMatchObject({
      code: 'INVALID_INPUT',
    });
  expect((await client.call('models.overview', {})).profiles).toEqual(edited.profiles);
  expect(textOfAllFiles(home)).not.toMatch(/never-stored|key-of-the-team|open-sesame/);

  await client.call('models.assign', { duty: 'reviewer', name: 'full' });
  expect((await client.call('models.remove', { name: 'full' })).routing.assignments).toEqual({});
});

test('a pull shows its progress and can be cancelled, and a check is stored and applied', async () => {
  const bench = await startModels();
  const { client, model, serve } = bench;
  model.pulls.intercept = (name) => (name === 'slow' ? new Promise(() => {}) : undefined);
  const pulling = expect(client.call('models.pull', { jobId: 'one', model: 'slow' })).rejects.toMatchObject({
    code: 'CANCELLED',
  });
  await vi.waitFor(
    async () => expect(await client.call('models.jobs', {})).toMatchObject([{ done: 500, total: 1000 }]),
    30_000,
  );
  await client.call('models.cancel', { jobId: 'one' });
  await pulling;
  expect((await bench.run(['models', 'pull', 'tiny'])).stdout).toContain('Ollama now has tiny');
  const offline = await connectClient(bench, { FORGEPILOT_OFFLINE: '1' });
  await expect(offline.call('models.pull', { jobId: 'two', model: 'other' })).rejects.toMatchObject({
    code: 'TOOL_NOT_ALLOWED',
  });
  expect(model.pulls.names).toEqual(['slow', 'tiny']);

  await serve('weak', {}, { use: true, provider: 'ollama', baseUrl: model.origin, model: 'test-model' });
  const { check } = await client.call('models.check', { jobId: 'three' });
  expect(check).toMatchObject({ compact: true, context: { usable: 0 } });
  expect((await client.call('models.overview', {})).profiles).toMatchObject([{ lastCheck: check }]);
  await client.call('models.test', {});
  expect(model.requests.at(-1)!.wire).toMatchObject({ options: { num_ctx: 8192 } });
  const { profiles } = await client.call('models.edit', { name: 'weak', changes: { model: 'tiny' } });
  expect(profiles).toMatchObject([{ lastCheck: null }]);
});
