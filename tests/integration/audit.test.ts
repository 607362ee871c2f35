import { once } from 'node:events';
import fs from 'node:fs';
import { createServer, request as forward } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import type { AuditRecord } from '@shared/domain/audit';
import { expect, onTestFinished, test } from 'vitest';
import { auditFiles } from '../support/audit';
import { connectClient, startBench } from '../support/client';
import { calls, edits, fails, plans, stall } from '../support/model-server';
import { greeter, textOfAllFiles } from '../support/project';

const fix = edits('greet.js', 'Goodbye', 'Hello');
const headline = ({ action, decision }: AuditRecord) => `${action} ${decision}`;
const detailsOf = (records: AuditRecord[], action: string) =>
  records.filter((record) => record.action === action).map(({ reason }) => JSON.parse(reason));

test("people's decisions, refusals and requests are on record, and add up to a receipt", async () => {
  const coder = [
    fails(429, 'Slow down.', { 'retry-after-ms': '1' }),
    calls('read_file', { path: 'check.js' }),
    calls('search_text', { query: 'needle' }),
    calls('create_file', { path: 'extra.txt', content: 'x' }),
    calls('delete_file', { path: 'notes.md' }),
    fix,
  ];
  const files = { ...greeter, 'notes.md': 'A needle.\n', 'AGENTS.md': 'Be kind.\n', 'unread.js': '' };
  const bench = await startBench({ files, script: { planner: [plans(['greet.js'])], coder } });
  const { client, model, home, json, run } = bench;
  const { id: taskId } = await client.runTask({ approvePlan: false, apply: true });
  const viewer = await connectClient(bench, { FORGEPILOT_ROLE: 'viewer', FORGEPILOT_USER: 'vera' });
  await expect(viewer.call('tasks.approve', { taskId })).rejects.toMatchObject({ code: 'TOOL_NOT_ALLOWED' });
  for (const params of [{}, { scope: 'task' } as const]) {
    await client.call('tasks.approve', { taskId: taskId.slice(0, 8), ...params });
    await client.settled(taskId);
  }
  await client.call('tasks.reject', { taskId, message: 'Keep it' });
  expect(await client.settled(taskId)).toMatchObject({ status: 'completed' });
  await expect(client.call('tasks.approve', { taskId })).rejects.toMatchObject({ code: 'INVALID_TASK_STATE' });
  const draft = {
    provider: 'openai',
    baseUrl: model.url.replace('//', '//me:hunter2@'),
    model: 'm',
    apiKey: 'k3y-x',
  } as const;
  await expect(client.call('models.save', { draft })).rejects.toMatchObject({ code: 'INVALID_INPUT' });

  const { records } = await json(['audit', '--limit', '0']);
  expect((await json(['audit', '--kind', 'people'])).records.map(headline)).toEqual([
    ...['projects.trust allow', 'tasks.create allow', 'plan.approve deny', 'plan.approve approved'],
    ...['call.approve approved', 'call.reject rejected', 'tasks.apply approved'],
    ...['tasks.approve allow', 'tasks.approve failed', 'models.save allow', 'models.save failed'],
  ]);
  const byPeople = records.filter(({ decision }: AuditRecord) => decision === 'approved' || decision === 'rejected');
  expect(byPeople.map(({ runId, reason }: AuditRecord) => ({ runId, ...JSON.parse(reason) }))).toMatchObject([
    { runId: taskId, files: ['greet.js'], ticked: [] },
    { runId: taskId, scope: 'task', permits: [{ action: 'write', subject: 'extra.txt' }] },
    { runId: taskId, tool: 'delete_file', message: 'Keep it' },
    { runId: taskId, inAdvance: true, of: ['extra.txt', 'greet.js'] },
  ]);
  expect(textOfAllFiles(path.join(home, 'audit'))).not.toMatch(/hunter2|k3y-x|Say hello/);

  const sizes = model.requests.map(({ headers }) => Number(headers['content-length']));
  const sent = detailsOf(records, 'request.model');
  expect(sent.map(({ bytes }) => bytes)).toEqual(sizes);
  expect([sent[0].files, sent[3].files]).toEqual([
    ['AGENTS.md', 'check.js'],
    ['check.js', 'AGENTS.md', 'greet.js'],
  ]);
  const headerNames = new Set(model.requests.flatMap(({ headers }) => Object.keys(headers)));
  expect([...headerNames].filter((name) => name.startsWith('x-'))).toEqual([]);
  expect(await json(['receipt', taskId])).toMatchObject({
    read: { items: ['check.js'] },
    searched: { items: ['needle'] },
    wrote: { items: ['extra.txt', 'greet.js'] },
    applied: { items: ['extra.txt', 'greet.js'] },
    ran: { items: [{ command: 'npm test', exitCode: 0 }] },
    refused: { items: ['plan.approve plan 1', 'call.reject notes.md'] },
    sent: [
      {
        origin: model.origin,
        local: true,
        requests: sizes.length,
        bytes: sizes.reduce((sum, size) => sum + size),
        files: { items: ['AGENTS.md', 'check.js', 'extra.txt', 'greet.js', 'notes.md'] },
      },
    ],
  });
  expect((await run(['receipt', taskId])).stdout).toMatch(/Ran\n {2}npm test {2}exit code 0\n\nSent\n.*this machine/);
  expect((await run(['audit', '--user', 'vera'])).stdout).toMatch(/^#\d+ .* deny +plan\.approve plan 1 .*\n.*viewer/);
  expect((await json(['audit', '--limit', '2'])).records).toEqual(records.slice(-2));
  expect(await json(['audit'], { FORGEPILOT_TENANT: 'other' })).toEqual({ exit: 0, records: [] });

  expect(await json(['audit', 'verify'])).toMatchObject({ exit: 0, ok: true, brokenAt: null });
  const file = auditFiles(home).at(-1)!;
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/.*\n$/, ''));
  expect(await json(['audit', 'verify'])).toMatchObject({ exit: 1, ok: false, brokenAt: records.length });
});

test('without a record nothing is done or sent, but a task can still be stopped and undone', async () => {
  const beforePause = stall();
  const coder = [() => (block(), fix), () => (block(), fails(429, '', { 'retry-after-ms': '1' })), beforePause.step];
  const { client, model, home } = await startBench({ script: { planner: [plans(['greet.js'])], coder } });
  const folder = path.join(home, 'audit');
  // A file in the folder's place stops root too.
  const block = (): void => (fs.renameSync(folder, `${folder}-aside`), fs.writeFileSync(folder, ''));
  const unblock = () => (fs.rmSync(folder), fs.renameSync(`${folder}-aside`, folder));
  const error = { code: 'IO_ERROR', recoverable: true, message: expect.stringContaining('audit log') };

  const taskId = await client.create();
  expect(await client.settled(taskId)).toMatchObject({ status: 'failed', error, changes: [] });
  await expect(client.call('tasks.resume', { taskId })).rejects.toMatchObject(error);
  await expect(client.call('models.test', {})).rejects.toMatchObject(error);

  unblock();
  await client.call('tasks.resume', { taskId });
  expect(await client.settled(taskId)).toMatchObject({ status: 'failed', error, changes: [{ path: 'greet.js' }] });
  expect(model.requests).toHaveLength(3);

  unblock();
  await client.call('tasks.resume', { taskId });
  await beforePause.reached;
  block();
  const statuses = [];
  for (const action of ['pause', 'cancel', 'rollback'] as const)
    statuses.push((await client.call(`tasks.${action}`, { taskId })).status);
  expect(statuses).toEqual(['paused', 'cancelled', 'rolledBack']);

  unblock();
  expect(await client.call('audit.verify', {})).toMatchObject({ ok: true });
  const { records } = await client.call('audit.list', { task: taskId, action: 'plan.' });
  expect(detailsOf(records, 'plan.approve')).toMatchObject([{ inAdvance: true, files: ['greet.js'] }]);
});

test('offline mode stops a task under way at its next request, and is refused before the proxy too', async () => {
  const held = stall(calls('read_file', { path: 'greet.js' }));
  const bench = await startBench({ script: { analyst: [held.step] } });
  const { model } = bench;
  // A name that exists nowhere, which this proxy answers for with the scripted model.
  let proxied = 0;
  const proxy = createServer((request, response) => {
    proxied++;
    const onward = forward(model.origin + new URL(request.url!).pathname, { method: request.method }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  const proxyHost = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  const env = { FORGEPILOT_BASE_URL: 'http://models.invalid/v1', http_proxy: proxyHost, no_proxy: '', NO_PROXY: '' };
  const client = await connectClient(bench, env);
  const refusal = { code: 'MODEL_UNAVAILABLE', recoverable: true, message: expect.stringContaining('Offline mode') };

  const taskId = await client.create({ mode: 'analyze', approvePlan: false });
  await held.reached;
  await bench.client.call('settings.update', { changes: { offline: 'on' } });
  held.release();
  expect(await client.settled(taskId)).toMatchObject({ status: 'failed', error: refusal });
  expect(await client.call('audit.offline', {})).toEqual({ offline: true, forced: false });
  await expect(client.call('models.test', {})).rejects.toMatchObject(refusal);
  expect(await bench.client.call('models.test', {})).toMatchObject({ callsTools: true });
  expect(proxied).toBe(1);

  await bench.client.call('settings.update', { changes: { offline: 'off' } });
  const forced = await connectClient(bench, { ...env, FORGEPILOT_OFFLINE: '1', FORGEPILOT_USER: 'olga' });
  const server = { provider: 'openai', baseUrl: env.FORGEPILOT_BASE_URL } as const;
  const [theirs, ours] = [forced.call('models.offered', server), client.call('models.offered', server)];
  await Promise.all([expect(theirs).rejects.toMatchObject(refusal), expect(ours).resolves.toEqual(['test-model'])]);
  expect(proxied).toBe(2);

  const { records } = await client.call('audit.list', { kind: 'requests' });
  expect(records.reverse().slice(0, 4).map(headline)).toEqual([
    'request.model allow',
    'request.model deny',
    'request.modelTest deny',
    'request.modelTest allow',
  ]);
  expect(records.filter(({ user }) => user === 'olga').map(headline)).toEqual(['request.modelList deny']);
  expect(JSON.parse(records[0]!.reason)).toMatchObject({ local: false, proxy: proxyHost });
  expect((await client.call('audit.receipt', { taskId })).sent).toMatchObject([
    { origin: 'http://models.invalid', local: false, requests: 1, files: { items: ['check.js'] } },
  ]);
});
