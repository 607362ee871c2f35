// A file that only takes up room. Deleting it on a full disk lets the database record why its tasks have stopped.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';

/** A task's change of status writes about 30 KB, so this is enough for all tasks and for a new start. */
const RESERVE_BYTES = 1024 * 1024;
/** It is made only where it leaves much more than it takes. */
const AMPLE_BYTES = 4 * RESERVE_BYTES;

function reserveFile(dataFolder: string): string {
  return path.join(dataFolder, 'reserve');
}

export function releaseReserve(dataFolder: string): Promise<void> {
  return fs.rm(reserveFile(dataFolder), { force: true });
}

async function freeBytes(dataFolder: string): Promise<number> {
  const { bavail, bsize } = await fs.statfs(dataFolder);
  return bavail * bsize;
}

export async function releaseReserveIfFull(dataFolder: string): Promise<void> {
  if ((await freeBytes(dataFolder)) < RESERVE_BYTES) await releaseReserve(dataFolder);
}

export async function keepReserve(dataFolder: string): Promise<void> {
  const file = reserveFile(dataFolder);
  if (existsSync(file) || (await freeBytes(dataFolder)) < AMPLE_BYTES) return;
  // Random, because some file systems store zeros in no room at all.
  await fs.writeFile(file, randomBytes(RESERVE_BYTES));
}
