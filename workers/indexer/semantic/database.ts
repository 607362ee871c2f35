import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { ForgeError, toErrorData } from '@shared/errors';
import type Database from 'better-sqlite3';
import { deleteDatabase, isDamage, openDatabase } from '../store/database';

/** Raise it when the schema or the division into chunks changes. Every project is then embedded again. */
const VERSION = 1;

// An ordinary table and not sqlite-vec's `vec0`, whose search is the same scan but cannot be done in slices.
const schema = `
  CREATE TABLE model (name TEXT NOT NULL, dimensions INTEGER NOT NULL);
  CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE vectors (id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, bytes BLOB NOT NULL);
  CREATE TABLE chunks (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL, line INTEGER NOT NULL, endLine INTEGER NOT NULL,
    hash TEXT NOT NULL, vector INTEGER
  );
  CREATE INDEX chunksByPath ON chunks (path);
  CREATE INDEX chunksByVector ON chunks (vector, hash)`;

/** Not an `IndexDamage`, because the text index is none the worse for it. */
export class VectorDamage extends ForgeError {
  constructor(file: string, cause: unknown) {
    super('INDEX_NOT_READY', `The vectors are damaged: ${toErrorData(cause).message}`, {
      detail: `Check the disk that holds ${file}.`,
      recoverable: true,
    });
  }
}

function loadExtension(database: Database.Database): void {
  try {
    const { getLoadablePath } = createRequire(import.meta.url)('sqlite-vec') as typeof import('sqlite-vec');
    database.loadExtension(getLoadablePath());
  } catch (cause) {
    database.close();
    throw new ForgeError('DATABASE_ERROR', `sqlite-vec cannot be loaded here: ${toErrorData(cause).message}`, {
      detail: 'Turn semantic search off. All other searches work without it.',
    });
  }
}

type Prepare = <Row>(sql: string) => Database.Statement<unknown[], Row>;

/** The file that holds a project's vectors. It is made on first use, and deletes itself once it is found damaged. */
export class VectorDatabase {
  /** What any further use throws. */
  ended: Error | null = null;
  private connection: Database.Database | null = null;
  /** A statement's memory is outside the heap, where tens of thousands would pile up before they were collected. */
  private readonly statements = new Map<string, Database.Statement>();

  constructor(private readonly file: string) {}

  get exists(): boolean {
    return this.connection !== null || existsSync(this.file);
  }

  get diskBytes(): number {
    const sizeOf = (ending: string): number => statSync(this.file + ending, { throwIfNoEntry: false })?.size ?? 0;
    return sizeOf('') + sizeOf('-wal');
  }

  transact<Value>(work: (prepare: Prepare) => Value): Value {
    const { statements } = this;
    return this.use((database) => {
      const prepare = (sql: string): unknown =>
        statements.get(sql) ?? statements.set(sql, database.prepare(sql)).get(sql);
      return database.transaction(work)(prepare as Prepare);
    });
  }

  /** Gives back the disk that the log of writes has taken, which for a small project is most of it. */
  settle(): void {
    this.use((database) => database.pragma('wal_checkpoint(TRUNCATE)'));
  }

  close(reason: Error = new ForgeError('CANCELLED', 'Semantic search has stopped.', { recoverable: true })): Error {
    this.connection?.close();
    this.connection = null;
    return (this.ended = reason);
  }

  erase(reason?: Error): Error {
    const ended = this.close(reason);
    deleteDatabase(this.file);
    return ended;
  }

  private use<Value>(work: (database: Database.Database) => Value): Value {
    if (this.ended) throw this.ended;
    try {
      if (!this.connection) {
        const opened = openDatabase(this.file, VERSION, schema);
        loadExtension(opened);
        this.connection = opened;
      }
      return work(this.connection);
    } catch (error) {
      if (error instanceof ForgeError) throw error;
      if (isDamage(error)) throw this.erase(new VectorDamage(this.file, error));
      throw new ForgeError('DATABASE_ERROR', `The vectors cannot be stored: ${toErrorData(error).message}`, {
        detail: `Check the free space and the permissions of ${this.file}.`,
        recoverable: true,
      });
    }
  }
}
