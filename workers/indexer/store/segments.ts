import { existsSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { crc32, deflateSync, inflate } from 'node:zlib';
import type Database from 'better-sqlite3';
import type { FileEntry } from '../catalog/entry';
import { WORDS_VERSION } from '../context/words';
import type { BuiltSegment } from './build-segment';
import { deleteDatabase, IndexDamage, openDatabase } from './database';
import { findInPage } from './postings';

const FORMAT = 3000 + WORDS_VERSION;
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

type Row = [string, number, number, number, number, FileEntry['omitted'], string | null, string | null, number];

/** Without the names of the fields, which would double the time of a start. */
function pack({ shifts, files }: Omit<Segment, 'id'>): Buffer {
  const rows = files.map((file): Row => {
    const { path, size, modifiedAt, changedAt, inode, omitted, hash, lfHash, words } = file;
    return [path, size, modifiedAt, changedAt, inode, omitted, hash, lfHash, words];
  });
  return deflateSync(JSON.stringify([shifts, rows]), { level: 1 });
}

/** The compressed form has a checksum, so this rejects if it is damaged. */
async function unpack(id: number, content: Buffer): Promise<Segment> {
  const text = await promisify(inflate)(content, { chunkSize: 1024 * 1024 });
  const [shifts, rows] = JSON.parse(text.toString()) as [Segment['shifts'], Row[]];
  const files = rows.map(([path, size, modifiedAt, changedAt, inode, omitted, hash, lfHash, words]) => {
    return { path, size, modifiedAt, changedAt, inode, omitted, hash, lfHash, words };
  });
  return { id, shifts, files };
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

  async load(): Promise<void> {
    if (!existsSync(this.file)) return;
    const rows = this.open().prepare<[], [number, Buffer]>('SELECT id, content FROM segments ORDER BY id').raw().all();
    this.segments = await Promise.all(rows.map(([id, content]) => unpack(id, content)));
  }

  add(built: BuiltSegment): void {
    const database = this.open();
    const segment = { files: built.files, shifts: { grams: built.grams.shift, words: built.words.shift } };
    const insertPage = database.prepare('INSERT INTO pages VALUES (?, ?, ?)');
    const id = database.transaction(() => {
      const content = pack(segment);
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
