import { existsSync } from 'node:fs';
import path from 'node:path';
import { crc32, deflateSync, inflateSync } from 'node:zlib';
import type Database from 'better-sqlite3';
import type { FileEntry } from '../catalog/entry';
import { WORDS_VERSION } from '../context/words';
import type { BuiltSegment } from './build-segment';
import { deleteDatabase, IndexDamage, openDatabase } from './database';
import { findInPage } from './postings';

const FORMAT = 1000 + WORDS_VERSION;
const SCHEMA = `
  CREATE TABLE segments (id INTEGER PRIMARY KEY AUTOINCREMENT, content BLOB NOT NULL);
  CREATE TABLE pages (id INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, bytes BLOB NOT NULL)`;

const postingKinds = ['grams', 'words'] as const;
export type PostingKind = (typeof postingKinds)[number];

/** The postings of some files. It is never changed: a file counts only while its entry here is the current one. */
export interface Segment {
  id: number;
  files: FileEntry[];
  shifts: Record<PostingKind, number>;
}

function pageId(segment: number, kind: PostingKind, page: number): number {
  return (segment * 2 + postingKinds.indexOf(kind)) * 65_536 + page;
}

function unpack(id: number, content: Buffer): Segment {
  try {
    return { id, ...(JSON.parse(inflateSync(content).toString()) as Omit<Segment, 'id'>) };
  } catch (cause) {
    throw new IndexDamage('A list of files is damaged.', { cause });
  }
}

/** The text index on disk. Nothing is made there until the first segment. */
export class SegmentStore {
  /** Oldest first. It is a new array after each change. */
  segments: readonly Segment[] = [];
  private readonly file: string;
  private database: Database.Database | null = null;
  private readPage: Database.Statement<[number], [checksum: number, bytes: Buffer]> | null = null;

  constructor(folder: string) {
    this.file = path.join(folder, 'text.db');
  }

  load(): void {
    if (!existsSync(this.file)) return;
    const rows = this.open().prepare<[], [number, Buffer]>('SELECT id, content FROM segments ORDER BY id').raw().all();
    this.segments = rows.map(([id, content]) => unpack(id, content));
  }

  add(built: BuiltSegment): void {
    const database = this.open();
    const segment = { files: built.files, shifts: { grams: built.grams.shift, words: built.words.shift } };
    const insertPage = database.prepare('INSERT INTO pages VALUES (?, ?, ?)');
    const id = database.transaction(() => {
      const content = deflateSync(JSON.stringify(segment), { level: 1 });
      const id = Number(database.prepare('INSERT INTO segments (content) VALUES (?)').run(content).lastInsertRowid);
      for (const kind of postingKinds) {
        const { bytes, ends } = built[kind];
        ends.forEach((end, page) => {
          const part = bytes.subarray(ends[page - 1] ?? 0, end);
          insertPage.run(pageId(id, kind, page), crc32(part), part);
        });
      }
      return id;
    })();
    this.segments = [...this.segments, { id, ...segment }];
  }

  drop(segment: Segment): void {
    const database = this.open();
    database.transaction(() => {
      database.prepare('DELETE FROM segments WHERE id = ?').run(segment.id);
      const range = [segment.id, segment.id + 1].map((id) => pageId(id, 'grams', 0));
      database.prepare('DELETE FROM pages WHERE id >= ? AND id < ?').run(range);
    })();
    this.segments = this.segments.filter((other) => other !== segment);
  }

  postings({ id, shifts }: Segment, kind: PostingKind, key: number): number[] {
    this.readPage ??= this.open()
      .prepare<[number], [number, Buffer]>('SELECT checksum, bytes FROM pages WHERE id = ?')
      .raw();
    const [checksum, bytes] = this.readPage.get(pageId(id, kind, key >>> shifts[kind])) ?? [];
    if (!(bytes instanceof Buffer) || crc32(bytes) !== checksum)
      throw new IndexDamage('A page of postings is damaged.');
    return findInPage(bytes, key);
  }

  /** Gives back the room of the write-ahead log. */
  settle(): void {
    this.database?.pragma('wal_checkpoint(TRUNCATE)');
  }

  close(): void {
    this.database?.close();
    this.database = this.readPage = null;
  }

  erase(): void {
    this.close();
    this.segments = [];
    deleteDatabase(this.file);
  }

  private open(): Database.Database {
    return (this.database ??= openDatabase(this.file, FORMAT, SCHEMA));
  }
}
