import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { hasCode } from '@shared/errors';
import Database from 'better-sqlite3';

/**
 * Makes this process the data folder's only broker, and returns the way to give that up; null if another is.
 * It borrows SQLite's file lock, which the system frees when a process dies, so a crash leaves no stale lock.
 */
export async function lockDataFolder(dataFolder: string): Promise<(() => void) | null> {
  await mkdir(dataFolder, { recursive: true, mode: 0o700 });
  // Two brokers that start together can block each other's first try, so they wait a moment.
  const lock = new Database(path.join(dataFolder, 'broker.lock'), { timeout: 200 });
  try {
    lock.exec('BEGIN EXCLUSIVE');
    return () => void lock.close();
  } catch (error) {
    lock.close();
    if (hasCode(error, 'SQLITE_BUSY')) return null;
    throw error;
  }
}
