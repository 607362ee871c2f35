import type Database from 'better-sqlite3';
import { IndexDamage, openDatabase } from '../store/database';
import { TERM_CHARACTERS } from './terms';
import type { FileSymbols } from './thread-jobs';

/** Goes up whenever a file would be given other symbols or terms. */
const VERSION = 2;

// FTS5 serves as a sorted list of terms: it shares their beginnings, and takes a batch without rewriting the rest.
const schema = `
  CREATE TABLE contents (id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, symbols INTEGER NOT NULL);
  CREATE TABLE outlines (id INTEGER PRIMARY KEY, packed BLOB NOT NULL);
  CREATE VIRTUAL TABLE names USING fts5(
    terms, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '${TERM_CHARACTERS}'"
  );
  CREATE VIRTUAL TABLE terms USING fts5vocab(names, instance)`;

/** The statements on `symbols.db`. */
export class SymbolTables {
  private readonly database: Database.Database;
  private readonly statements = new Map<string, Database.Statement>();

  constructor(file: string) {
    this.database = openDatabase(file, VERSION, schema);
  }

  contentsAfter(id: number, limit: number): [id: number, key: string, symbols: number][] {
    const statement = this.prepared('SELECT id, key, symbols FROM contents WHERE id > ? ORDER BY id LIMIT ?');
    return statement.raw().all(id, limit) as [number, string, number][];
  }

  outline(id: number): Uint8Array {
    const packed = this.prepared('SELECT packed FROM outlines WHERE id = ?').pluck().get(id);
    if (packed instanceof Uint8Array) return packed;
    throw new IndexDamage('An outline is missing.');
  }

  termsBetween(first: string, last: string, limit: number): [term: string, id: number][] {
    const statement = this.prepared('SELECT term, doc FROM terms WHERE term >= ? AND term <= ? LIMIT ?');
    return statement.raw().all(first, last, limit) as [string, number][];
  }

  /** `query` is in FTS5's syntax. */
  matching(query: string, limit: number): number[] {
    return this.prepared('SELECT rowid FROM names WHERE names MATCH ? LIMIT ?').pluck().all(query, limit) as number[];
  }

  /** Returns their ids. */
  add(files: (FileSymbols & { key: string })[]): number[] {
    return this.database.transaction(() =>
      files.map(({ key, count, outline, terms }) => {
        const id = this.prepared('INSERT INTO contents (key, symbols) VALUES (?, ?)').run(key, count).lastInsertRowid;
        this.prepared('INSERT INTO outlines VALUES (?, ?)').run(id, outline);
        this.prepared('INSERT INTO names (rowid, terms) VALUES (?, ?)').run(BigInt(id), terms);
        return Number(id);
      }),
    )();
  }

  remove(ids: number[]): void {
    this.database.transaction(() => {
      for (const table of ['contents', 'outlines', 'names']) {
        for (const id of ids) this.prepared(`DELETE FROM ${table} WHERE rowid = ?`).run(BigInt(id));
      }
    })();
  }

  /** Gives back the room that the log has taken. */
  settle(): void {
    this.database.pragma('wal_checkpoint(TRUNCATE)');
  }

  close(): void {
    this.database.close();
  }

  private prepared(sql: string): Database.Statement {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
