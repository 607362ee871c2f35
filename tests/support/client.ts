import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { BrokerProtocol } from '@shared/api';
import { EventCursor } from '@shared/api/paging';
import type { MessageDelta, TaskEvent } from '@shared/domain/events';
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { findBroker } from '@shared/node/broker-client';
import { callerFromEnvironment } from '@shared/node/caller';
import { sendSignal } from '@shared/node/process-tree';
import type { Params } from '@shared/rpc/peer';
import { onTestFinished } from 'vitest';
import { needPrograms } from './needs';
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

  /** Reads again at each notification. */
  async function watch<Value>(read: () => Promise<Value>, holds: (value: Value) => boolean) {
    for (;;) {
      const heard = newsCount;
      const value = await read();
      if (holds(value)) return value;
      if (heard === newsCount) await once(news, 'news');
    }
  }
  const until = (taskId: string, holds: (task: Task) => boolean) => watch(() => call('tasks.get', { taskId }), holds);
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
    watch,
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

/** The ids, as this machine knows them, of the processes that have `marker` among their arguments. */
export async function processesWith(marker: string) {
  needPrograms('pgrep');
  const { stdout } = await promisify(execFile)('pgrep', ['-f', marker]).catch(() => ({ stdout: '' }));
  return stdout.split('\n').filter(Boolean).map(Number);
}

/**
 * A script that never ends, ignores SIGTERM and has a child that does so too. A sandbox leaves the child no way to
 * talk to this process, so it is looked for in the list of processes.
 */
export async function endlessScript() {
  needPrograms('pgrep');
  const id = randomUUID();
  const marker = `endless-${id}`;
  const over = new AbortController();
  const end = async () => sendSignal('SIGKILL', await processesWith(marker));
  onTestFinished(() => (over.abort(), end()));
  const isAlive = async () => (await processesWith(marker)).length > 0;
  async function until(wanted: boolean) {
    while (!over.signal.aborted && (await isAlive()) !== wanted) await sleep(150);
  }
  const child = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)";
  const running = until(true);
  return {
    source: `process.on('SIGTERM', () => {}); require('child_process').spawn(process.execPath, ['-e', "${child}", 'endless-' + '${id}']);`,
    running,
    ended: running.then(() => until(false)),
    isAlive,
    end,
  };
}
