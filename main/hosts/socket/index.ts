import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, realpath, rm, rmdir } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import {
  addressFile,
  assertOwnerOnly,
  readSocketAddress,
  receivesKey,
  runFolder,
  type SocketAddress,
} from '@shared/node/socket-address';
import { socketChannel } from '@shared/node/socket-channel';
import type { Connections } from '../../host';

/** macOS allows 103 bytes and Linux 107. */
const MAX_SOCKET_PATH_BYTES = 100;
/** Not `os.tmpdir()`, which can be as long as the data folder's path. */
const SHORT_FOLDER_PREFIX = '/tmp/forgepilot-';
/** A client sends its key as it connects; this only frees a connection that never will. */
const KEY_TIMEOUT_MS = 30_000;

export interface SocketServer {
  /** How many clients have attached so far. */
  readonly admittedCount: number;
  /** False once the data folder has been deleted, or has been replaced by one with another broker. */
  isReachable(): Promise<boolean>;
  /** Takes no more clients. Those that are attached stay until the process ends. */
  close(): Promise<void>;
}

const randomHex = (bytes: number): string => randomBytes(bytes).toString('hex');

/** Each broker has a name of its own, so that one which is exiting cannot remove its successor's socket. */
async function newSocketPath(dataFolder: string): Promise<string> {
  if (process.platform === 'win32') return `\\\\.\\pipe\\forgepilot-${randomHex(16)}`;
  const inDataFolder = path.join(runFolder(dataFolder), `${randomHex(4)}.sock`);
  if (Buffer.byteLength(inDataFolder) <= MAX_SOCKET_PATH_BYTES) return inDataFolder;
  const shortFolder = SHORT_FOLDER_PREFIX + randomHex(8);
  await mkdir(shortFolder, { mode: 0o700 });
  return path.join(shortFolder, 'broker.sock');
}

async function removeSocket(socketPath: string): Promise<void> {
  if (process.platform === 'win32') return;
  await rm(socketPath, { force: true });
  if (socketPath.startsWith(SHORT_FOLDER_PREFIX)) await rmdir(path.dirname(socketPath)).catch(() => {});
}

/** Serves the command line. Only the holder of the data folder's lock may call it, as it removes the last socket. */
export async function listenOnSocket(connections: Connections, dataFolder: string): Promise<SocketServer> {
  await mkdir(runFolder(dataFolder), { recursive: true, mode: 0o700 });
  await assertOwnerOnly(runFolder(dataFolder));
  const stale = await readSocketAddress(dataFolder);
  if (stale) await removeSocket(stale.path);

  const address: SocketAddress = {
    version: 1,
    pid: process.pid,
    dataFolder: await realpath(dataFolder),
    path: await newSocketPath(dataFolder),
    clientKey: randomHex(32),
    brokerKey: randomHex(32),
  };

  let admittedCount = 0;
  async function admit(socket: Socket): Promise<void> {
    const channel = socketChannel(socket);
    socket.setTimeout(KEY_TIMEOUT_MS, () => socket.destroy());
    if (!(await receivesKey(socket, address.clientKey))) return void socket.destroy();
    socket.setTimeout(0).write(address.brokerKey);
    admittedCount++;
    connections.attach(channel);
  }

  const server = createServer((socket) => void admit(socket));
  await once(server.listen(address.path), 'listening');
  // Running out of descriptors fails one accept, and that client tries again.
  server.on('error', () => {});
  await writeFileAtomic(addressFile(dataFolder), JSON.stringify(address), { mode: 0o600, fsync: false });

  return {
    get admittedCount() {
      return admittedCount;
    },
    isReachable: () =>
      readSocketAddress(dataFolder).then(
        (current) => current?.path === address.path,
        // A folder that cannot be read just now has not been deleted.
        () => true,
      ),
    async close() {
      server.close();
      await removeSocket(address.path);
    },
  };
}
