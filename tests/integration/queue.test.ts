import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { backUp, listBackups } from '../../main/store/backups';
import { API_KEY, runBurst, serveRest } from '../support/burst';
import { connectClient, startBench } from '../support/client';
import { fails, says, stall, type Step } from '../support/model-server';

test('queued tasks outlast a stop and a kill, and each runs once, on a key that was never stored', async () => {
  const restarts = [
    { at: 1, how: 'stop' },
    { at: 2, how: 'kill' },
  ] as const;
  const { bench, resumed } = await runBurst({ count: 3, limit: 1, restarts: [...restarts] });
  expect(resumed).toHaveLength(2);
  expect(await bench.json(['queue'])).toMatchObject({ server: { running: 0, queued: 0, limit: 1 } });
  for (const file of ['forgepilot.db', 'forgepilot.db-wal', 'queue.json'])
    expect(fs.readFileSync(path.join(bench.home, file)).includes(API_KEY)).toBe(false);
}, 240_000);

test('nothing starts by itself after a local stop, or from a backup that is put back by hand', async () => {
  const held = stall();
  const { client, json, run, home, model } = await startBench({ script: { analyst: [held.step] } });
  await client.call('queue.setLimit', { limit: 1 });
  await client.create({ mode: 'analyze' });
  await held.reached;
  const id = await client.create({ mode: 'analyze' });
  await backUp(home);
  const [backup] = await listBackups(home);

  await run(['stop']);
  expect(await json(['show', id])).toMatchObject({
    status: 'interrupted',
    error: { message: 'ForgePilot was stopped while this task was queued.' },
  });
  await run(['stop']);
  for (const suffix of ['-wal', '-shm']) fs.rmSync(path.join(home, `forgepilot.db${suffix}`), { force: true });
  fs.copyFileSync(backup!.file, path.join(home, 'forgepilot.db'));
  expect(await json(['show', id])).toMatchObject({ status: 'interrupted' });
  expect(model.requests).toHaveLength(1);
}, 240_000);

test("a restart keeps a task's own terms, and the budget holds for every request and against deletion", async () => {
  const held = stall();
  const fromQueue = says('From the queue.');
  const spend = Promise.withResolvers<() => Promise<unknown>>();
  // Another request uses the budget up between an attempt and its retry.
  const failing: Step = async () => (await (await spend.promise)(), fails(503, 'Busy.', { 'retry-after': '0' }));
  const bench = await startBench({ script: { analyst: [held.step, fromQueue, fromQueue, failing] } });
  const { client: first, model, home, project, json } = bench;
  // Each scripted reply takes 100 tokens in and 10 out, and so costs 60 cents.
  const policy = { tenantDailyBudgetUsd: 1, prices: { 'Test-Model': { input: 5000, output: 10_000 } } };
  fs.writeFileSync(path.join(home, 'policy.json'), JSON.stringify(policy));
  await first.call('queue.setLimit', { limit: 1 });
  await first.create({ mode: 'analyze' });
  await held.reached;

  const { id: projectId } = await first.call('projects.open', { path: project.root });
  const queueAs = async (env: NodeJS.ProcessEnv) =>
    (await (await connectClient(bench, env)).call('tasks.create', { projectId, goal: 'Why?', mode: 'analyze' })).id;
  const keyed = await queueAs({ FORGEPILOT_API_KEY: 'sk-of-one-shell-alone' });
  const developers = await queueAs({ FORGEPILOT_ROLE: 'developer', FORGEPILOT_USER: 'dev' });
  await first.call('tenants.add', { name: 'beta', roots: [project.root] });
  const issue = (user: string) => first.call('tokens.create', { tenant: 'beta', user, role: 'admin' });
  const [kept, revoked] = [await issue('bea'), await issue('gone')];
  const before = await serveRest(bench);
  const request = { project: project.root, goal: 'Why?', mode: 'analyze' };
  const orphan = (await before.send('/api/tasks', request, revoked.secret)).body.id;
  const betas = (await before.send('/api/tasks', request, kept.secret)).body.id;
  await first.call('tokens.revoke', { id: revoked.token.id });
  await first.call('evaluation.start', { only: ['js-pagination'] });
  await expect.poll(async () => (await first.call('queue.status', {})).server?.queued, { timeout: 120_000 }).toBe(5);
  await before.end('kill');

  const { send } = await serveRest(bench, {
    FORGEPILOT_MODEL: 'another-model',
    FORGEPILOT_API_KEY: 'sk-elsewhere-0123456789',
    FORGEPILOT_BASE_URL: `${model.origin}/other/v1`,
  });
  const client = await connectClient(bench);
  const beta = await connectClient(bench, { FORGEPILOT_TENANT: 'beta' });
  expect(await client.settled(keyed)).toMatchObject({ status: 'interrupted', error: { code: 'MODEL_UNAVAILABLE' } });
  expect(await client.settled(developers)).toMatchObject({ summary: 'From the queue.', usage: { costUsd: 0.6 } });
  expect(await client.events(keyed)).toContainEqual(expect.objectContaining({ notice: 'queueWaits' }));
  expect((await beta.settled(orphan)).error?.message).toContain('has been revoked');
  expect((await beta.settled(betas)).summary).toBe('From the queue.');
  // The evaluation's task neither waits nor has asked the model.
  expect((await client.call('queue.status', {})).server).toMatchObject({ running: 0, queued: 0 });
  expect(model.requests.map(({ body }) => body.model)).toEqual(Array(3).fill('test-model'));
  expect(JSON.stringify(model.requests.map(({ headers }) => headers))).not.toContain('sk-');
  const audited = async () => (await send('/api/audit?limit=100')).body.records;
  expect(await audited()).toContainEqual(
    expect.objectContaining({ action: 'request.model', runId: developers, user: 'dev', role: 'developer' }),
  );

  spend.resolve(() => client.call('models.test', {}));
  const paused = await client.runTask({ mode: 'analyze' });
  expect(paused).toMatchObject({ waitingFor: { limit: 'dailyBudget' }, error: { code: 'QUOTA_EXCEEDED' } });
  const sent = model.requests.length;
  expect(model.requests.filter(({ role }) => role === 'analyst')).toHaveLength(4);
  await expect(client.call('models.test', {})).rejects.toMatchObject({ code: 'QUOTA_EXCEEDED' });

  const server = await serveRest(bench);
  const refused = await server.send('/api/tasks', request);
  expect(refused).toMatchObject({ status: 429, body: { error: { code: 'QUOTA_EXCEEDED' } } });
  expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
  expect(model.requests).toHaveLength(sent);
  expect(await audited()).toContainEqual(
    expect.objectContaining({ action: 'quota.dailyBudget', decision: 'deny', runId: paused.id }),
  );

  const { spentUsd, ...quota } = (await server.send('/api/quota')).body;
  expect(quota).toMatchObject({ tenant: 'default', budgetUsd: 1, remainingUsd: 0, exceeded: true });
  expect(await json(['tenants', 'usage'])).toMatchObject({
    tenants: [
      { tenant: 'beta', spentUsd: 0.6 },
      { tenant: 'default', spentUsd },
    ],
    days: [{ costUsd: spentUsd + 0.6 }],
  });
  expect((await server.send('/api/usage', undefined, kept.secret)).body).toMatchObject({
    tenants: [{ tenant: 'beta' }],
    days: [{ costUsd: 0.6 }],
  });
  expect((await server.send('/api/usage?tenant=default', undefined, kept.secret)).status).toBe(403);

  await client.call('data.erase', { confirmation: 'DELETE', discards: 9 });
  expect((await client.call('tasks.list', {})).tasks).toEqual([]);
  expect(await client.call('quota.get', {})).toMatchObject({ spentUsd, exceeded: true });
}, 240_000);
