import { realpath } from 'node:fs/promises';
import { readBuildId } from '@shared/node/installation';
import pLimit from 'p-limit';
import type { ApiServices } from './api/context';
import { type BrokerControl, Session } from './api/session';
import type { BrokerHandle, Host } from './host';
import { type Log, openLog } from './logging';
import { lockDataFolder } from './store/data-folder-lock';
import { Store } from './store/store';
import { Supervisor } from './supervisor/supervisor';
import { TaskActions } from './tasks/actions';
import type { TaskServices } from './tasks/context';
import { Engine } from './tasks/engine';
import { Ledger } from './tasks/ledger';
import { interruptTask, recoverTasks } from './tasks/recovery';

async function openServices(host: Host, dataFolder: string, log: Log): Promise<ApiServices> {
  const store = await Store.open(dataFolder);
  const supervisor = new Supervisor((entry) => host.forkWorker(entry), log);
  const services: TaskServices = {
    dataFolder,
    log,
    store,
    supervisor,
    ledger: new Ledger(store, log),
    userFileWrites: pLimit(1),
  };
  await recoverTasks(services);
  const engine = new Engine(services);
  return { ...services, engine, actions: new TaskActions(services, engine) };
}

async function closeServices(services: ApiServices, options: { atToolBoundary?: boolean }): Promise<void> {
  const { actions, engine, supervisor, store } = services;
  try {
    // An apply under way is never cut short.
    await actions.drained();
    for (const ref of await engine.haltAll(options)) await interruptTask(services, ref);
  } finally {
    await supervisor.close();
    await store.close();
  }
}

/** Starts the broker of a data folder, under any host. Returns null if the folder already has one. */
export async function startBroker(host: Host, givenFolder: string): Promise<BrokerHandle | null> {
  const unlock = await lockDataFolder(givenFolder);
  if (!unlock) return null;
  // Worktrees lie in it, and paths are confined by comparing real paths.
  const dataFolder = await realpath(givenFolder);
  const log = openLog(dataFolder);
  const services = await openServices(host, dataFolder, log).catch(async (error: unknown) => {
    log.failure({ module: 'broker', operation: 'start' }, error);
    await log.close();
    unlock();
    throw error;
  });
  log.info({ module: 'broker', operation: 'start' });
  process.on('uncaughtExceptionMonitor', (error) => log.crash(error));

  const sessions = new Set<Session>();
  let stopping: Promise<void> | null = null;

  async function stop(options: { atToolBoundary?: boolean }): Promise<void> {
    const entry = { module: 'broker', operation: 'stop' } as const;
    await closeServices(services, options).then(
      () => log.info(entry),
      (error: unknown) => log.failure(entry, error),
    );
    await log.close();
    // After the reply to whoever asked. The lock is held to the end, so a successor never meets our socket.
    setImmediate(() => {
      host.exit();
      unlock?.();
    });
  }

  const control: BrokerControl = {
    info: { pid: process.pid, build: readBuildId(), host: host.kind },
    isStopping: () => stopping !== null,
    stop: (options) => (stopping ??= stop(options)),
    serveWeb: (options) => host.serveWeb(handle, options),
  };
  const handle: BrokerHandle = {
    attach(channel, caller) {
      const session = new Session(channel, services, control, caller);
      sessions.add(session);
      void session.peer.closed.then(() => sessions.delete(session));
    },
    isIdle: () => sessions.size === 0 && services.engine.isIdle,
    stop: () => control.stop({}),
  };
  return handle;
}
