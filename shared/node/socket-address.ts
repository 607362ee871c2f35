// How a client finds the broker's socket, and how each proves to the other that it can read the data folder. Every
// build must be able to stop every other, so neither the file nor the exchange of keys may ever change.
import { createHash, timingSafeEqual } from 'node:crypto';
import { lstat, readFile, realpath } from 'node:fs/promises';
import type { Socket } from 'node:net';
import path from 'node:path';
import { ForgeError, hasCode } from '../errors';

export interface SocketAddress {
  version: 1;
  pid: number;
  /** Its real path. A copy of a data folder must not lead to the original's broker. */
  dataFolder: string;
  path: string;
  /**
   * The client sends its key and the broker answers with its own. File modes guard a Unix socket, but on Windows any
   * user can open a named pipe, or take over the name of a dead one.
   */
  clientKey: string;
  brokerKey: string;
}

export function runFolder(dataFolder: string): string {
  return path.join(dataFolder, 'run');
}

export function addressFile(dataFolder: string): string {
  return path.join(runFolder(dataFolder), 'broker.json');
}

export async function assertOwnerOnly(folder: string): Promise<void> {
  const stats = await lstat(folder);
  // Windows has no user ids or modes; there the profile's own permissions apply.
  if (!process.getuid || (stats.isDirectory() && stats.uid === process.getuid() && (stats.mode & 0o077) === 0)) return;
  throw new ForgeError('IO_ERROR', `"${folder}" is not a folder that belongs to you alone.`, {
    detail: 'Remove it, or set FORGEPILOT_HOME to a folder of your own.',
    recoverable: true,
  });
}

/** Where the newest broker of this data folder listened. It may have exited since. */
export async function readSocketAddress(dataFolder: string): Promise<SocketAddress | null> {
  try {
    await assertOwnerOnly(runFolder(dataFolder));
    const address = JSON.parse(await readFile(addressFile(dataFolder), 'utf8')) as Partial<SocketAddress> | null;
    return address?.dataFolder === (await realpath(dataFolder)) ? (address as SocketAddress) : null;
  } catch (error) {
    if (error instanceof SyntaxError || hasCode(error, 'ENOENT', 'ENOTDIR')) return null;
    throw error;
  }
}

/** Takes the same time wherever the two differ. */
export function isSameSecret(given: string, expected: string): boolean {
  const digest = (secret: string): Buffer => createHash('sha256').update(secret).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

/** Whether the next bytes on the socket are this key. What follows them stays unread. */
export function receivesKey(socket: Socket, key: string): Promise<boolean> {
  return new Promise((resolve) => {
    const settle = (matches: boolean): void => {
      socket.off('readable', read).off('close', refuse);
      resolve(matches);
    };
    const refuse = (): void => settle(false);
    const read = (): void => {
      const bytes = socket.read(key.length) as Buffer | null;
      if (bytes) settle(isSameSecret(bytes.toString(), key));
    };
    socket.on('readable', read).on('close', refuse);
  });
}
