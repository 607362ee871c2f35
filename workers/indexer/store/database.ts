import { mkdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type Database from 'better-sqlite3';

/** What an index holds is not what was written to it. Whoever meets this builds the index again. */
export class IndexDamage extends Error {}

export function isDamage(error: unknown): boolean {
  const { code = '' } = error as { code?: unknown };
  return error instanceof IndexDamage || /^SQLITE_(CORRUPT|NOTADB|ERROR|IOERR_SHORT_READ)/.test(String(code));
}

export function deleteDatabase(file: string): void {
  for (const ending of ['', '-wal', '-shm']) rmSync(file + ending, { force: true });
}

/** One of another `version` is emptied, because an index is made from the project and needs no migration. */
export function openDatabase(file: string, version: number, schema: string): Database.Database {
  // Most small projects never need it.
  const Sqlite = createRequire(import.meta.url)('better-sqlite3') as typeof Database;
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const database = new Sqlite(file);
  try {
    const found = database.pragma('user_version', { simple: true });
    if (found !== 0 && found !== version) throw new IndexDamage(`${file} has another format.`);
    database.exec('PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    if (found === 0) database.exec(`BEGIN; ${schema}; PRAGMA user_version = ${version}; COMMIT`);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}
