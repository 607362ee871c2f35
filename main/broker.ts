import { realpath } from 'node:fs/promises';
import { readBuildId } from '@shared/node/installation';
import { type BrokerControl, Session } from './api/session';
import { hasEvaluations, interruptEvaluations } from './evaluation/runs';
import type { BrokerHandle, Host, StopOptions } from './host';
import { openLog } from './logging';
import { openServices } from './start-up';
import { lockDataFolder } from './store/data-folder-lock';
import { tokenCaller } from './tenants/token-caller';

/** Starts the broker of a data folder, under any host. Returns null if the folder already has one. */
export async function startBroker(host: Host, givenFolder: string): Promise<BrokerHandle | null> {
  const unlock = await lockDataFolder(givenFolder);
  if (!unlock) return null;
  // Worktrees lie in it, and paths are confined by comparing real paths.
  const dataFolder = await realpath(givenFolder);
  const log = openLog(dataFolder);
  // A write past the limit on file sizes must fail as on a full disk, and not end the process.
  process.on('SIGXFSZ', () => {});
  const { services, close } = await openServices(host, dataFolder, log).catch(async (error: unknown) => {
    log.failure({ module: 'broker', operation: 'start' }, error);
    await log.close();
    unlock();
    throw error;
  });
  log.info({ module: 'broker', operation: 'start' });
  process.on('uncaughtExceptionMonitor', (error) => log.crash(error));

  const sessions = new Set<Session>();
  let stopping: Promise<void> | null = null;

  async function stop(options: StopOptions): Promise<void> {
    const entry = { module: 'broker', operation: 'stop' } as const;
    await interruptEvaluations();
    await close(options).then(
      () => log.info(entry),
      (error: unknown) => log.failure(entry, error),
    );
    await log.close();
    // After the reply to whoever asked. The lock is held to the end, so a successor never meets our socket.
    setImmediate(() => {
      host.exit({ restart: services.store.awaitsRestoration });
      unlock?.();
    });
  }

  const control: BrokerControl = {
    info: { pid: process.pid, build: readBuildId(), host: host.kind },
    isStopping: () => stopping !== null,
    stop: (options) => (stopping ??= stop(options)),
    serveWeb: (options) => host.serveWeb(handle, options),
  };
  // Whatever were done from here on would be lost with the file. Not at once, so that the request gets its error.
  services.store.once('damaged', () => setImmediate(() => void control.stop({})));
  const handle: BrokerHandle = {
    attach(channel, caller, guard) {
      const session = new Session(channel, services, control, caller, guard);
      sessions.add(session);
      void session.peer.closed.then(() => sessions.delete(session));
    },
    callerOfToken(secret, starter) {
      const token = services.tenants.verify(secret);
      return token && tokenCaller(dataFolder, starter, token.id, token);
    },
    receiveInbound: async (request) =>
      (await import('./notify/inbound')).receiveInbound(services, services.notifier.environments, request),
    isIdle: () =>
      sessions.size === 0 && !handle.hasRunningTasks() && !handle.hasRunningShells() && services.embeddings.isIdle,
    hasRunningTasks: () => !services.engine.isIdle || !services.landings.isIdle || hasEvaluations(),
    hasRunningShells: () => !services.terminals.isIdle,
    stop: () => control.stop({ byUser: host.kind === 'desktop' }),
  };
  return handle;
}
