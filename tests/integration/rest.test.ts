import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { routes } from '../../main/hosts/web/rest/routes';
import { connectClient, startBench } from '../support/client';
import { calls, edits, plans, says, stall } from '../support/model-server';
import { restClient, serverEvents } from '../support/rest';
import type { Workbench } from '../support/workbench';

const token = 'a-token-for-this-test-only';

async function serve(bench: Workbench, env = {}) {
  const child = bench.start(['serve', '--port', '0', '--json'], { FORGEPILOT_WEB_TOKEN: token, ...env });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [line] = await once(createInterface(child.stdout), 'line');
  return restClient(JSON.parse(line).url, token);
}

const refusal = ({ status, body }: { status: number; body: { error?: { code: string } } }) =>
  `${status} ${body.error?.code}`;

test('a task goes from its request to its rollback over REST, and each answer fits the OpenAPI document', async () => {
  const coding = stall({ ...edits('greet.js', 'Goodbye', 'Hello'), text: 'Editing now' });
  const bench = await startBench({
    script: {
      planner: [calls('ask_user', { questions: [{ text: 'Which word?' }] }), plans(['check.js']), plans(['greet.js'])],
      coder: [coding.step, says('Done.')],
    },
  });
  const { project, client } = bench;
  const rest = await serve(bench);
  const posted = await rest.post('/api/tasks', { project: project.root, goal: 'Say hello' });
  expect(posted.status).toBe(202);
  const { id } = posted.body;
  const at = `/api/tasks/${id}`;
  const waitsFor = async () => (await client.settled(id), (await rest.get(at)).body.waitingFor.kind);

  expect(await waitsFor()).toBe('answers');
  expect((await rest.get(`${at}/diff`)).body).toEqual({ patch: '' });
  expect(await (await rest.open('GET', `${at}/patch`)).text()).toBe('');
  expect(refusal(await rest.post(`${at}/apply`))).toBe('409 INVALID_TASK_STATE');
  await rest.post(`${at}/answer`, { answers: ['Hello'] });
  expect(await waitsFor()).toBe('plan');
  await rest.post(`${at}/reject`, { message: 'Leave the test alone' });
  expect(await waitsFor()).toBe('plan');
  expect(refusal(await rest.post(`${at}/approve`, { seen: 1 }))).toBe('409 INVALID_TASK_STATE');

  const first = serverEvents(await rest.open('GET', `${at}/stream`));
  expect((await rest.post(`/api/tasks/${id.slice(0, 8)}/approve`)).status).toBe(200);
  const streamed = [];
  for await (const { id: eventId, name, data } of first) {
    rest.expectToFit(`#/components/schemas/${name === 'delta' ? 'MessageDelta' : 'TaskEvent'}`, data);
    if (name === 'delta') break;
    expect(eventId).toBe(String(data.sequence));
    streamed.push(data);
  }
  expect((await rest.post(`${at}/send`, { text: 'Keep the comma' })).status).toBe(200);
  coding.release();
  expect(await waitsFor()).toBe('patch');

  const { patch } = (await rest.get(`${at}/diff`)).body;
  expect(patch).toContain("+exports.greet = (name) => 'Hello, '");
  expect(await (await rest.open('GET', `${at}/patch`)).text()).toBe(patch);
  const resumeAt = (sequence: number) =>
    rest.open('GET', `${at}/stream?after=1`, { headers: { 'last-event-id': String(sequence) } });
  const second = serverEvents(await resumeAt(streamed.length));

  const viewer = await serve(bench, { FORGEPILOT_ROLE: 'viewer' });
  expect(refusal(await viewer.post(`${at}/apply`))).toBe('403 TOOL_NOT_ALLOWED');
  expect((await rest.post(`${at}/apply`)).body.status).toBe('completed');
  expect(project.read('greet.js')).toContain('Hello');
  for await (const { data } of second) streamed.push(data);
  expect(streamed).toEqual((await client.events(id)).slice(0, streamed.length));
  expect(streamed.map(({ type }) => type)).toContain('completed');

  expect((await rest.post(`${at}/rollback`)).body.status).toBe('rolledBack');
  expect(project.read('greet.js')).toContain('Goodbye');
  const events = await client.events(id);
  expect((await resumeAt(events.length)).status).toBe(204);
  expect((await resumeAt(events.length + 1)).status).toBe(400);
  const paged = [];
  for (let cursor = '2'; cursor !== null;) {
    const { body } = await rest.get(`${at}/events?cursor=${cursor}`);
    paged.push(...body.events);
    cursor = body.next;
  }
  expect(paged).toEqual(events.slice(2));

  for (const { path } of routes.filter(({ verb, path }) => verb === 'GET' && !path.includes(':')))
    expect((await rest.get(path)).status, path).toBe(200);
  const audit = (await rest.get('/api/audit?limit=1&decision=deny')).body;
  expect(audit.records).toMatchObject([{ role: 'viewer', runId: id }]);
  expect((await viewer.get('/api/whoami')).body).toMatchObject({ tenant: 'default', role: 'viewer' });
  for (const end of ['', '/diff', '/patch', '/events', '/stream'])
    expect(refusal(await rest.get(`/api/tasks/zz${end}`)), end).toBe('404 TASK_NOT_FOUND');
  const elsewhere = (folder: string) => rest.post('/api/tasks', { project: folder, goal: 'Say hello' });
  expect(refusal(await elsewhere(project.path('absent')))).toBe('404 PROJECT_NOT_FOUND');
  expect(refusal(await elsewhere('relative'))).toBe('400 INVALID_INPUT');
  expect(refusal(await elsewhere(bench.env.HOME!))).toBe('403 PROJECT_NOT_TRUSTED');
});

test('an Idempotency-Key makes one task, also when repeated at once or after a crash; a revocation ends a stream', async () => {
  const bench = await startBench({ script: { analyst: Array.from({ length: 9 }, () => stall().step) } });
  const request = { project: bench.project.root, goal: 'Explain greet()', mode: 'analyze' };
  const key = { 'idempotency-key': 'ticket-7' };
  let rest = await serve(bench);
  const answers = await Promise.all([1, 2, 3, 4].map(() => rest.post('/api/tasks', request, key)));
  const { id } = answers[0]!.body;
  expect(answers.map(({ status, body }) => [status, body.id])).toEqual(Array(4).fill([202, id]));
  expect((await rest.post(`/api/tasks/${id}/pause`)).status).toBe(200);
  await bench.client.until(id, ({ status }) => status === 'paused');

  process.kill(bench.client.brokerPid, 'SIGKILL');
  await bench.client.peer.closed;
  rest = await serve(bench);
  const reordered = Object.fromEntries(Object.entries(request).reverse());
  expect((await rest.post('/api/tasks', reordered, key)).body).toMatchObject({ id, status: 'paused' });
  const changed = await rest.post('/api/tasks', { ...request, goal: 'Something else' }, key);
  expect([refusal(changed), changed.body.error.context]).toEqual(['400 INVALID_INPUT', { taskId: id }]);
  expect((await rest.get('/api/tasks')).body).toMatchObject({ tasks: [{ id }], next: null });
  const owner = await connectClient(bench);
  await owner.call('tenants.add', { name: 'acme', roots: [bench.project.root] });
  const stored = await owner.call('tokens.create', { tenant: 'acme', user: 'guest', role: 'viewer' });
  const guest = await restClient(rest.origin, stored.secret);
  expect(refusal(await guest.get(`/api/tasks/${id}/stream`))).toBe('404 TASK_NOT_FOUND');
  const own = await guest.post('/api/tasks', request, key);
  expect([own.status, own.body.id === id]).toEqual([202, false]);
  await guest.post(`/api/tasks/${own.body.id}/pause`);
  const followed = await guest.open('GET', `/api/tasks/${own.body.id}/stream`);
  await owner.call('tokens.revoke', { id: stored.token.id });
  await expect(followed.text()).rejects.toThrow();
  expect((await guest.get(`/api/tasks/${id}/stream`)).status).toBe(401);

  expect((await rest.post(`/api/tasks/${id}/resume`)).body.status).not.toBe('paused');
  expect((await rest.post(`/api/tasks/${id}/cancel`)).body.status).toBe('cancelled');

  const colleague = await connectClient(bench, { FORGEPILOT_USER: 'colleague' });
  expect(await colleague.create({ goal: request.goal, mode: 'analyze', idempotencyKey: 'ticket-7' })).not.toBe(id);
});
