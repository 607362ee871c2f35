import { statSync } from 'node:fs';
import path from 'node:path';
import { ForgeError } from '@shared/errors';
import Database from 'better-sqlite3';

/** A file of this size is read through in some tens of milliseconds. A larger one is, before each backup. */
const WHOLE_CHECK_MAX_BYTES = 8 * 1024 * 1024;

export function databaseFile(dataFolder: string): string {
  return path.join(dataFolder, 'forgepilot.db');
}

function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

/** Only SQLite's own verdict on the content counts. A locked or unreadable file, or a full disk, is no damage. */
export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));
}

/** SQLite reports an exceeded quota, and no room for its shared memory, as I/O errors. */
export function isOutOfRoom(error: unknown): boolean {
  return /^(SQLITE_FULL|SQLITE_IOERR_(WRITE|SHMSIZE|FSYNC)|ENOSPC|EDQUOT)$/.test(codeOf(error));
}

function nextStep(cause: Error): string {
  if (isDamage(cause)) return 'ForgePilot stops now. Its next start keeps the damaged file and restores a backup.';
  if (isOutOfRoom(cause)) return 'Make room on the disk of the data folder, then try again. Nothing is lost.';
  if (codeOf(cause).startsWith('SQLITE_BUSY')) return 'Close the other program that has it open, then try again.';
  return 'Check the free disk space and the permissions of the data folder, then try again.';
}

export function databaseError(summary: string, cause: Error): ForgeError {
  const options = { detail: nextStep(cause), recoverable: true, cause };
  return new ForgeError('DATABASE_ERROR', `${summary}: ${cause.message}.`, options);
}

export type Condition = { state: 'missing' | 'blank' | 'damaged' } | { state: 'sound'; migrationsRun: string[] };

function readCondition(database: Database.Database, size: number): Condition {
  if (size <= WHOLE_CHECK_MAX_BYTES && database.pragma('quick_check(1)', { simple: true }) !== 'ok') {
    return { state: 'damaged' };
  }
  if (!database.prepare("SELECT 1 FROM sqlite_master WHERE name = 'migrations'").get()) return { state: 'blank' };
  return { state: 'sound', migrationsRun: database.prepare<[], string>('SELECT name FROM migrations').pluck().all() };
}

/** Changes nothing: a connection that may write would, as it closed, merge the write-ahead log and delete it. */
export function inspectDatabase(file: string): Condition {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return { state: 'missing' };
  // Even a reader deletes the log of an empty file.
  if (stats.size === 0) return { state: 'blank' };
  let database: Database.Database | undefined;
  try {
    database = new Database(file, { readonly: true });
    return readCondition(database, stats.size);
  } catch (error) {
    if (isDamage(error)) return { state: 'damaged' };
    // A start was cut short as it turned a new or restored file to WAL mode, which only a writer can put right.
    if (codeOf(error) !== 'SQLITE_READONLY_ROLLBACK') throw error;
    database?.close();
    database = new Database(file);
    return readCondition(database, stats.size);
  } finally {
    database?.close();
  }
}

/** Keeps a writer that closes meanwhile from merging the write-ahead log into the file, and deleting it. */
export async function whileLogIsHeld(file: string, work: () => Promise<void>): Promise<void> {
  const reader = new Database(file, { readonly: true });
  try {
    reader.pragma('schema_version');
  } catch {
    // A file that cannot be read at all must be closed all the same.
  }
  await work().finally(() => reader.close());
}
