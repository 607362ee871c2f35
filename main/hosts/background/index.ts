// The broker as a plain Node process. The command line starts it, detached, when none is running.
import { toErrorData } from '@shared/errors';
import { findDataFolder } from '@shared/node/data-folder';
import type { LaunchReport } from '@shared/node/launch';
import { keepHeapSmall } from '@shared/node/small-heap';
import { startBroker } from '../../broker';
import type { Host } from '../../host';
import { listenOnSocket, type SocketServer } from '../socket';
import { serveWeb } from '../web';
import { forkWorker } from './fork-worker';
import { stopWhenUnneeded } from './lifetime';

keepHeapSmall();

let socket: SocketServer | undefined;

const host: Host = {
  kind: 'background',
  forkWorker,
  serveWeb,
  exit: () => void Promise.resolve(socket?.close()).finally(() => process.exit()),
};

async function start(dataFolder: string): Promise<LaunchReport> {
  const broker = await startBroker(host, dataFolder);
  if (!broker) return { outcome: 'locked' };
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => void broker.stop());
  socket = await listenOnSocket(broker, dataFolder);
  stopWhenUnneeded(broker, socket);
  return { outcome: 'listening' };
}

// The command that started this process reads its errors only until the report, and may exit at any time.
process.stderr.on('error', () => {});

const report = await start(findDataFolder()).catch((error: unknown): LaunchReport => ({
  outcome: 'failed',
  error: toErrorData(error),
}));
await new Promise((resolve) => (process.send ? process.send(report, resolve) : resolve(null)));
if (report.outcome !== 'listening') process.exit(1);
