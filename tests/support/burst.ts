// Many tasks posted at once to a real `serve`, with restarts. The benchmark times it, and a test runs a small one.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { TaskEvent } from '@shared/domain/events';
import type { Task } from '@shared/domain/task';
import { findBroker, stopBroker } from '@shared/node/broker-client';
import { expect, onTestFinished } from 'vitest';
import { connectClient } from './client';
import { type ModelRequest, says, type Step } from './model-server';
import { createWorkbench, type Workbench } from './workbench';

const TOKEN = 'a-token-for-these-tests-0123456789';
export const API_KEY = 'sk-kept-in-memory-0123456789';

/** Starts `forgepilot serve`. It ends with its broker, or with the test. */
export async function serveRest(bench: Workbench, env: NodeJS.ProcessEnv = {}) {
  const server = bench.start(['serve', '--port', '0', '--json'], { FORGEPILOT_WEB_TOKEN: TOKEN, ...env });
  const exited = once(server, 'exit');
  onTestFinished(async () => void (server.kill(), await exited));
  const [line] = await once(createInterface(server.stdout), 'line');
  const { origin } = new URL(JSON.parse(line).url);
  async function send(path: string, body?: object, token = TOKEN) {
    const response = await fetch(origin + path, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${token}`, ...(body && { 'content-type': 'application/json' }) },
      body: body && JSON.stringify(body),
    });
    return { status: response.status, headers: response.headers, body: JSON.parse(await response.text()) };
  }
  async function end(how: 'stop' | 'kill') {
    const { peer, info } = (await findBroker(bench.home))!;
    if (how === 'stop') await stopBroker(peer);
    else process.kill(info.pid, 'SIGKILL');
    await exited;
  }
  return { send, end };
}

export type RestServer = Awaited<ReturnType<typeof serveRest>>;

interface Burst {
  count: number;
  limit: number;
  /** `at` counts the model's requests. That one is left unanswered, so a task is sure to be running. */
  restarts: { at: number; how: 'stop' | 'kill' }[];
  /** Is told of each server, and with null of its end. */
  onServer?(server: RestServer | null): void;
  onPosted?(): void;
}

const goalOf = (number: number) => `What is question ${number} about?`;
const askedIn = ({ body }: ModelRequest) => JSON.stringify(body.messages).match(/What is question \d+ about\?/)![0];

/** Fails unless every task is answered exactly once. Only a request that a restart cut short may be sent again. */
export async function runBurst({ count, limit, restarts, onServer, onPosted }: Burst) {
  const cuts = restarts.map((restart) => ({ ...restart, reached: Promise.withResolvers<void>() }));
  let requestCount = 0;
  const answer: Step = async (request) => {
    const number = ++requestCount;
    const cut = cuts.find(({ at }) => at === number);
    cut?.reached.resolve();
    if (cut) await request.closed;
    return says(`Answered: ${askedIn(request)}`);
  };
  const script = { analyst: Array<Step>(count * (restarts.length + 1)).fill(answer) };
  const bench = await createWorkbench(onTestFinished, { script, env: { FORGEPILOT_API_KEY: API_KEY } });
  expect((await bench.json(['queue', '--limit', String(limit)])).server.limit).toBe(limit);
  let server = await serveRest(bench);
  onServer?.(server);

  const goals = Array.from({ length: count }, (_goal, index) => goalOf(index + 1));
  const posted = await Promise.all(
    goals.map((goal) => server.send('/api/tasks', { project: bench.project.root, goal, mode: 'analyze' })),
  );
  onPosted?.();
  expect(posted.filter(({ status }) => status !== 202)).toEqual([]);

  async function listAll() {
    const tasks: Task[] = [];
    for (let cursor: string | null = ''; cursor !== null;) {
      const { body } = await server.send(`/api/tasks${cursor && `?cursor=${cursor}`}`);
      tasks.push(...body.tasks);
      cursor = body.next;
    }
    return tasks;
  }

  const resumed: string[] = [];
  for (const { how, reached } of cuts) {
    await reached.promise;
    onServer?.(null);
    await server.end(how);
    if (how === 'stop') {
      // A mere command starts a broker, and none of the server's queue.
      await bench.json(['queue']);
      const client = await connectClient(bench);
      const { tasks } = await client.call('tasks.list', {});
      for (const { id } of tasks.filter(({ status }) => status === 'queued'))
        expect(await client.events(id)).toContainEqual(expect.objectContaining({ notice: 'queueWaits' }));
      expect((await client.call('queue.status', {})).server?.running).toBe(0);
    }
    server = await serveRest(bench);
    onServer?.(server);
    const interrupted = (await listAll()).filter(({ status }) => status === 'interrupted');
    expect(interrupted.length).toBeGreaterThan(0);
    expect(interrupted.length).toBeLessThanOrEqual(limit);
    for (const { id, goal } of interrupted) {
      expect((await server.send(`/api/tasks/${id}/resume`, {})).status).toBe(200);
      resumed.push(goal);
    }
  }

  const client = await connectClient(bench);
  for (const { body } of posted.toSorted((one, other) => one.body.createdAt.localeCompare(other.body.createdAt)))
    await client.settled(body.id);
  onServer?.(null);

  const tasks = await listAll();
  expect(tasks.map(({ id }) => id).sort()).toEqual(posted.map(({ body }) => body.id).sort());
  const asked = Map.groupBy(bench.model.requests, askedIn);
  for (const { id, goal, status, summary } of tasks) {
    expect({ status, summary }).toEqual({ status: 'completed', summary: `Answered: ${goal}` });
    const types = (await client.events(id)).map(({ type }: TaskEvent) => type);
    expect(types.filter((type) => type === 'assistant-message' || type === 'completed')).toHaveLength(2);
    expect(asked.get(goal)!.length).toBeLessThanOrEqual(1 + resumed.filter((other) => other === goal).length);
  }
  expect(new Set(bench.model.requests.map(({ headers }) => headers.authorization))).toEqual(
    new Set([`Bearer ${API_KEY}`]),
  );
  return { bench, server, client, resumed };
}
