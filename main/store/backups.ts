import { once } from 'node:events';
import fs from 'node:fs/promises';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { outsideArchive } from '@shared/node/installation';
import { ifMissing } from '../paths';
import threadSource from './copy-thread.js?raw';
import { databaseFile } from './database-file';

/** A working week: time to notice a fault, at five times the database's size. */
const BACKUPS_KEPT = 5;
const BACKUP_INTERVAL_MS = 24 * 60 * 60_000;
const BACKUP_NAME = /^forgepilot-(\d{4}-\d\d-\d\dT\d\d)-(\d\d)-(\d\d\.\d{3}Z)\.db$/;

export interface Backup {
  file: string;
  madeAt: string;
}

/** A time as part of a file name, which on Windows cannot hold a colon. */
export function fileStamp(time: string): string {
  return time.replaceAll(':', '-');
}

function backupFolder(dataFolder: string): string {
  return path.join(dataFolder, 'backups');
}

/** Newest first. */
export async function listBackups(dataFolder: string): Promise<Backup[]> {
  const folder = backupFolder(dataFolder);
  const names = await fs.readdir(folder).catch(ifMissing([]));
  return names
    .filter((name) => BACKUP_NAME.test(name))
    .sort()
    .reverse()
    .map((name) => ({ file: path.join(folder, name), madeAt: name.replace(BACKUP_NAME, '$1:$2:$3') }));
}

async function copyInThread(source: string, target: string): Promise<void> {
  const thread = new Worker(new URL(`data:text/javascript,${encodeURIComponent(threadSource)}`), {
    workerData: { importer: outsideArchive(import.meta.url), source, target },
    execArgv: [],
  });
  const [[failure]] = await Promise.all([once(thread, 'message'), once(thread, 'exit')]);
  if (failure) throw Object.assign(new Error(), failure as { code: string; message: string });
}

/** Checks all of `source`, and makes `target` only if it is sound: whole and on disk, or not at all. */
export async function copySoundDatabase(source: string, target: string): Promise<void> {
  const partial = path.join(path.dirname(target), 'partial.db');
  const removePartial = (): Promise<unknown> =>
    Promise.all([partial, `${partial}-journal`].map((file) => fs.rm(file, { force: true })));
  await removePartial();
  try {
    await copyInThread(source, partial);
    const handle = await fs.open(partial, 'r+');
    await handle.sync().finally(() => handle.close());
    await fs.rename(partial, target);
  } finally {
    await removePartial();
  }
}

/** The database may be in use meanwhile. An old backup goes only once the new one is there. */
export async function backUp(dataFolder: string): Promise<void> {
  const folder = backupFolder(dataFolder);
  await fs.mkdir(folder, { recursive: true, mode: 0o700 });
  const earlier = await listBackups(dataFolder);
  const name = `forgepilot-${fileStamp(new Date().toISOString())}.db`;
  await copySoundDatabase(databaseFile(dataFolder), path.join(folder, name));
  for (const { file } of earlier.slice(BACKUPS_KEPT - 1)) await fs.rm(file, { force: true });
}

export async function isBackupDue(dataFolder: string): Promise<boolean> {
  // One that was made while the clock was far ahead must not put off all others.
  const isRecent = ({ madeAt }: Backup): boolean => Math.abs(Date.now() - Date.parse(madeAt)) < BACKUP_INTERVAL_MS;
  return !(await listBackups(dataFolder)).some(isRecent);
}
