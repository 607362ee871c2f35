import { setImmediate } from 'node:timers/promises';
import type { SimilarChunk } from '@shared/workers/indexer';
import type { FileEntry } from '../catalog/entry';
import type { Chunk } from './chunks';
import type { VectorDatabase } from './database';

/** Vectors that no chunk has any more are kept up to this many, so that going back to a branch sends nothing. */
const MAX_SPARE_VECTORS = 5000;
/** Comparing this many bytes of vectors takes about ten milliseconds. */
const SLICE_BYTES = 1_000_000;
const MAX_SLICE_CHUNKS = 2000;

/** `stamp` is of the file as it was when the lines were counted. */
export type Neighbour = SimilarChunk & { hash: string; stamp: string };

export function stampOf({ size, modifiedAt, changedAt, inode }: FileEntry): string {
  return `${size} ${modifiedAt} ${changedAt} ${inode}`;
}

/** Where a project's chunks are, and the vectors of one model by the chunk's hash. It holds none of their text. */
export class VectorStore {
  constructor(readonly database: VectorDatabase) {}

  /** 0 until it has a vector of this model, and null if it is another model's. */
  dimensionsOf(model: string): number | null {
    if (!this.database.exists) return null;
    return this.column<number>('SELECT dimensions FROM model WHERE name = ?', model)[0] ?? null;
  }

  /** Vectors of different models, or of different sizes, cannot be compared. So it forgets those of any other. */
  adopt(model: string, dimensions: number): void {
    if (this.dimensionsOf(model) === dimensions) return;
    this.database.transact((prepare) => {
      for (const table of ['model', 'vectors']) prepare(`DELETE FROM ${table}`).run();
      prepare('UPDATE chunks SET vector = NULL WHERE vector NOT NULL').run();
      prepare('INSERT INTO model VALUES (?, ?)').run(model, dimensions);
    });
  }

  count(): { chunks: number; lacking: number } {
    const [chunks = 0] = this.column<number>('SELECT count(*) FROM chunks');
    const [lacking = 0] = this.column<number>('SELECT count(*) FROM chunks WHERE vector IS NULL');
    return { chunks, lacking };
  }

  /** By path. */
  stamps(): Map<string, string> {
    return this.database.transact(
      (prepare) => new Map(prepare<[string, string]>('SELECT path, stamp FROM files').raw().all()),
    );
  }

  removeFile(path: string): void {
    this.database.transact((prepare) => {
      for (const table of ['files', 'chunks']) prepare(`DELETE FROM ${table} WHERE path = ?`).run(path);
    });
  }

  setFile(file: FileEntry, chunks: Chunk[]): void {
    this.database.transact((prepare) => {
      prepare('DELETE FROM chunks WHERE path = ?').run(file.path);
      prepare('REPLACE INTO files VALUES (?, ?)').run(file.path, stampOf(file));
      const insert = prepare('INSERT INTO chunks VALUES (NULL, ?, ?, ?, ?, (SELECT id FROM vectors WHERE hash = ?))');
      for (const { line, endLine, hash } of chunks) insert.run(file.path, line, endLine, hash, hash);
    });
  }

  /** Some of the files that have a chunk without a vector. */
  lackingFiles(limit: number): string[] {
    return this.column('SELECT DISTINCT path FROM chunks WHERE vector IS NULL LIMIT ?', limit);
  }

  lackingHashes(path: string): Set<string> {
    const sql = 'SELECT hash FROM chunks INDEXED BY chunksByPath WHERE path = ? AND vector IS NULL';
    return new Set(this.column(sql, path));
  }

  /** By the chunk's hash. */
  addVectors(model: string, vectors: [string, Buffer][]): void {
    const link = 'UPDATE chunks SET vector = (SELECT id FROM vectors WHERE hash = ?) WHERE vector IS NULL AND hash = ?';
    this.adopt(model, vectors[0]?.[1].length ?? 0);
    this.database.transact((prepare) => {
      for (const [hash, bytes] of vectors) {
        prepare('INSERT OR IGNORE INTO vectors VALUES (NULL, ?, ?)').run(hash, bytes);
        prepare(link).run(hash, hash);
      }
    });
  }

  dropOldSpares(): void {
    const spare = 'SELECT id FROM vectors WHERE NOT EXISTS (SELECT 1 FROM chunks WHERE vector = vectors.id)';
    const [vectors = 0] = this.column<number>('SELECT count(*) FROM vectors');
    const { chunks, lacking } = this.count();
    if (vectors <= chunks - lacking + MAX_SPARE_VECTORS) return;
    this.database.transact((prepare) =>
      prepare(`DELETE FROM vectors WHERE id IN (${spare} ORDER BY id DESC LIMIT -1 OFFSET ${MAX_SPARE_VECTORS})`).run(),
    );
  }

  /** The nearest first. Other queries are answered in between. */
  async nearest(vector: Buffer, limit: number, isShown: (path: string) => boolean): Promise<Neighbour[]> {
    const sql = `
      SELECT path, line, endLine, chunks.hash, stamp, 1 - vec_distance_cosine(vec_int8(bytes), vec_int8(?)) AS similarity
      FROM chunks CROSS JOIN vectors ON vectors.id = vector CROSS JOIN files USING (path)
      WHERE chunks.id > ? AND chunks.id <= ? ORDER BY similarity DESC`;
    const step = Math.min(Math.ceil(SLICE_BYTES / vector.length), MAX_SLICE_CHUNKS);
    const [lastId = 0] = this.column<number>('SELECT id FROM chunks ORDER BY id DESC LIMIT 1');
    const found: Neighbour[] = [];
    for (let id = 0; id < lastId; id += step) {
      this.database.transact((prepare) => {
        const worst = found[limit - 1]?.similarity ?? -Infinity;
        for (const chunk of prepare<Neighbour>(sql).iterate(vector, id, id + step)) {
          if (chunk.similarity <= worst || (isShown(chunk.path) && found.push(chunk) === 2 * limit)) break;
        }
      });
      found.sort((one, other) => other.similarity - one.similarity).splice(limit);
      await setImmediate();
    }
    return found;
  }

  private column<Value>(sql: string, ...values: unknown[]): Value[] {
    return this.database.transact((prepare) =>
      prepare<Value>(sql)
        .pluck()
        .all(...values),
    );
  }
}
