import { createConnection } from 'node:net';
import type { BrokerProtocol } from '../api';
import type { BrokerInfo, BuildId, WorkerInfo } from '../api/system';
import { TERMINAL_WORKER } from '../domain/vocabulary';
import { ForgeError, hasCode } from '../errors';
import type { Channel } from '../rpc/channel';
import { connect, type Dispatch, type Peer } from '../rpc/peer';
import { readSocketAddress, receivesKey } from './socket-address';
import { socketChannel } from './socket-channel';

/** The broker never blocks, so even on a busy machine this much silence means that it is stuck. */
const ANSWER_TIMEOUT_MS = 20_000;

export type Broker = Peer<BrokerProtocol>;

export interface RunningBroker {
  peer: Broker;
  info: BrokerInfo;
  workers: WorkerInfo[];
}

async function openChannel(dataFolder: string): Promise<Channel | null> {
  const address = await readSocketAddress(dataFolder);
  if (!address) return null;
  const socket = createConnection({ path: address.path, timeout: ANSWER_TIMEOUT_MS });
  const channel = socketChannel(socket);
  let isSilent = false;
  socket.once('timeout', () => {
    isSilent = true;
    socket.destroy();
  });
  socket.write(address.clientKey);
  if (await receivesKey(socket, address.brokerKey)) {
    socket.setTimeout(0);
    return channel;
  }
  socket.destroy();
  if (!isSilent) return null;
  throw new ForgeError('PROCESS_START_FAILED', `The broker (process ${address.pid}) does not answer.`, {
    detail: 'End that process and try again. Its tasks can then be resumed.',
    recoverable: true,
  });
}

/** Connects to the data folder's broker, of whatever build; null if none is running. */
export async function findBroker(dataFolder: string, dispatch: Dispatch = () => null): Promise<RunningBroker | null> {
  const channel = await openChannel(dataFolder);
  if (!channel) return null;
  const peer = connect<BrokerProtocol>(channel, 'The broker', dispatch);
  try {
    const { broker: info, workers } = await peer.call('system.status', {});
    return { peer, info, workers };
  } catch (error) {
    peer.close();
    if (hasCode(error, 'PROCESS_EXITED')) return null;
    throw error;
  }
}

/** Returns once the workers have exited and the broker has let go of the connection. */
export async function stopBroker(peer: Broker, options: { atToolBoundary?: boolean } = {}): Promise<void> {
  try {
    await peer.call('system.stop', options);
  } catch (error) {
    if (!hasCode(error, 'PROCESS_EXITED')) throw error;
  }
  await peer.closed;
}

/** Positive if `a` is newer than `b`. */
export function compareBuilds(a: BuildId, b: BuildId): number {
  if (a.version === b.version) return a.builtAt - b.builtAt;
  const [releaseA = '', releaseB = ''] = [a, b].map(({ version }) => version.split('-')[0]);
  return releaseA.localeCompare(releaseB, 'en', { numeric: true }) || a.builtAt - b.builtAt;
}

/** Stops a background broker so that this build can take its place, or says why it may not. Shells end only by consent. */
export async function displaceBroker(
  { peer, info, workers }: RunningBroker,
  ownBuild: BuildId,
  mayEndShells?: () => Promise<boolean>,
): Promise<void> {
  const refusal = (message: string, detail: string): ForgeError =>
    new ForgeError('UPGRADE_REQUIRED', message, { detail, recoverable: true, context: { ownBuild, broker: info } });
  try {
    if (compareBuilds(info.build, ownBuild) > 0) {
      throw refusal(
        `A newer build of ForgePilot (${info.build.version}) is using this data folder.`,
        'Use that build, or upgrade this one.',
      );
    }
    if (info.host === 'desktop') {
      throw refusal(
        `The desktop app is running another build of ForgePilot (${info.build.version}).`,
        'Quit it, or run "forgepilot stop", and try again.',
      );
    }
    if (workers.some(({ taskId }) => taskId === TERMINAL_WORKER) && !(await mayEndShells?.())) {
      throw new ForgeError('UPGRADE_REQUIRED', 'Terminals are running in the broker that this build would replace.', {
        detail: 'Exit their shells, or end them with "forgepilot stop", and try again.',
        recoverable: true,
        context: { ownBuild, broker: info, runsShells: true },
      });
    }
    await stopBroker(peer, { atToolBoundary: true });
  } finally {
    peer.close();
  }
}
