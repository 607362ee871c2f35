import { EventEmitter, once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import type { BrokerProtocol } from '@shared/api';
import { EventCursor } from '@shared/api/paging';
import type { MessageDelta, TaskEvent } from '@shared/domain/events';
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { findBroker } from '@shared/node/broker-client';
import { callerFromEnvironment } from '@shared/node/caller';
import type { Params } from '@shared/rpc/peer';
import { onTestFinished } from 'vitest';
import { createWorkbench, type Workbench, type WorkbenchOptions } from './workbench';

/** A subscribed client of a workbench's broker, which must be running. */
export async function connectClient(bench: Workbench, moreEnv: NodeJS.ProcessEnv = {}) {
  const news = new EventEmitter();
  const deltas: MessageDelta[] = [];
  let newsCount = 0;
  const { peer, info } = (await findBroker(bench.home, (method, params) => {
    if (method === 'delta') deltas.push(params as MessageDelta);
    newsCount++;
    news.emit('news');
  }))!;
  onTestFinished(() => peer.close());
  const { call } = peer;
  await call('session.begin', { caller: callerFromEnvironment({ ...bench.env, ...moreEnv }) });
  await call('events.subscribe', {});

  async function until(taskId: string, holds: (task: Task) => boolean) {
    for (;;) {
      const heard = newsCount;
      const task = await call('tasks.get', { taskId });
      if (holds(task)) return task;
      if (heard === newsCount) await once(news, 'news');
    }
  }
  /** The task, once it has ended or waits for a person. */
  const settled = (taskId: string) => until(taskId, ({ status }) => !isRunning(status));

  async function create(request: Partial<Params<BrokerProtocol, 'tasks.create'>> = {}) {
    const project = await call('projects.open', { path: bench.project.root });
    return (await call('tasks.create', { projectId: project.id, goal: 'Say hello', approvePlan: true, ...request })).id;
  }

  return {
    call,
    peer,
    brokerPid: info.pid,
    deltas,
    until,
    settled,
    /** Creates a task whose plan is approved in advance, and returns its id. */
    create,
    runTask: async (request?: Parameters<typeof create>[0]) => settled(await create(request)),
    async events(taskId: string) {
      const events: TaskEvent[] = [];
      await new EventCursor(taskId, (event) => events.push(event)).catchUp(peer);
      return events;
    },
    async workerPid(kind: string, taskId: string | null) {
      const { workers } = await call('system.status', {});
      return workers.find((worker) => worker.kind === kind && worker.taskId === taskId)!.pid;
    },
  };
}

export async function startBench(options: WorkbenchOptions = {}) {
  const bench = await createWorkbench(onTestFinished, options);
  if (options.trust === null) await bench.json(['tasks']);
  return { ...bench, client: await connectClient(bench) };
}

/**
 * A script that never ends, ignores SIGTERM and has a child. The child holds a connection to this process, so
 * `running` and `ended` are events and not polls.
 */
export async function endlessScript() {
  const server = createServer((socket) => socket.on('error', () => {}).resume());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const child = `process.on('SIGTERM', () => {}); require('net').connect(${(server.address() as AddressInfo).port}, '127.0.0.1').on('close', () => process.exit())`;
  const running = once(server, 'connection').then(([socket]) => socket as Socket);
  return {
    source: `process.on('SIGTERM', () => {}); require('child_process').spawn(process.execPath, ['-e', ${JSON.stringify(child)}]);`,
    running,
    ended: running.then((socket) => new Promise((resolve) => socket.on('close', resolve))),
  };
}
