import { existsSync } from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Progress } from '@shared/domain/project-index';
import type { FileEntry } from '../catalog/entry';
import { deleteDatabase } from '../store/database';
import { keepThreadsBusy, onThread } from '../threads';
import { languageOf } from './languages';
import { SymbolTables } from './tables';

/** A second of a thread's work at most, which a query for a large file waits for; some 20 ms to store. */
const BATCH = { files: 200, bytes: 1024 * 1024 };
/** About ten milliseconds of each. */
const FILES_BETWEEN_PAUSES = 4000;
const REMOVALS_BETWEEN_PAUSES = 200;
/** Contents that no file has are kept for the way back to another branch, up to this many or this share. */
const SLACK = { contents: 500, share: 0.2 };

/** One text in one language, which any number of files may have. */
interface Content {
  key: string;
  /** Null while it is not stored. */
  id: number | null;
  symbols: number;
  /** Where it has been seen. */
  paths: string[];
}

/** The symbols of indexed files, by the hash of their content. Nothing is made on disk until there are some. */
export class SymbolStore {
  /** Set while `catchUp` runs. */
  progress: Progress | null = null;
  private readonly file: string;
  private opened: SymbolTables | null = null;
  private isClosed = false;
  private loading: Promise<void> | null = null;
  private readonly byKey = new Map<string, Content>();
  private readonly byId = new Map<number, Content>();
  /** Null for a file that never has symbols. */
  private readonly byEntry = new WeakMap<FileEntry, Content | null>();
  private lacked = new WeakMap<readonly FileEntry[], Promise<FileEntry[]>>();
  private counts = new WeakMap<readonly FileEntry[], number>();

  constructor(readonly folder: string) {
    this.file = path.join(folder, 'symbols.db');
  }

  /** Parses those of the files that have a hash and that it lacks, and forgets what no file has any more. */
  async catchUp(root: string, files: readonly FileEntry[], signal: AbortSignal): Promise<void> {
    const lacking = await this.lacking(files);
    const queue = [...new Map(lacking.map((file) => [this.byEntry.get(file), file]))].flatMap(([content, file]) =>
      content ? { content, file } : [],
    );
    const progress = (this.progress = { done: files.length - queue.length, total: files.length });

    const takeBatches = async (): Promise<void> => {
      while (queue.length > 0) {
        let bytes = 0;
        const end = queue.findIndex(({ file }, count) => count === BATCH.files || (bytes += file.size) > BATCH.bytes);
        const batch = queue.splice(0, end === -1 ? queue.length : Math.max(end, 1));
        const results = await onThread('parseBatch', { root, files: batch.map(({ file }) => file) }, signal);
        signal.throwIfAborted();
        const parsed = batch.flatMap(({ content: { key } }, place) =>
          results[place] ? { key, ...results[place] } : [],
        );
        const ids = this.tables.add(parsed);
        parsed.forEach(({ key, count }, place) => this.note(ids[place] as number, key, count));
        this.counts = new WeakMap();
        progress.done += batch.length;
      }
    };

    try {
      if (queue.length > 0) await keepThreadsBusy(takeBatches);
      await this.prune(files, signal);
      this.opened?.settle();
    } finally {
      this.progress = null;
    }
  }

  /** Asked twice a second while someone looks at the status. `files` is the same array until a file changes. */
  count(files: readonly FileEntry[]): number {
    const count =
      this.counts.get(files) ?? files.reduce((sum, file) => sum + (this.byEntry.get(file)?.symbols ?? 0), 0);
    this.counts.set(files, count);
    return count;
  }

  /** Those of the files that may have symbols which are not stored. Only after this are the others found by id. */
  async lacking(files: readonly FileEntry[]): Promise<FileEntry[]> {
    const stillLacking = (this.lacked.get(files) ?? this.link(files)).then((found) =>
      found.filter((file) => !this.byEntry.get(file)?.id),
    );
    this.lacked.set(files, stillLacking);
    stillLacking.catch(() => this.lacked.delete(files));
    return stillLacking;
  }

  /** Packed; null where it is not stored. */
  async outline(file: FileEntry): Promise<Uint8Array | null> {
    if (file.hash === null) return null;
    await this.load();
    const id = this.contentOf(file)?.id;
    return id ? this.tables.outline(id) : null;
  }

  get isEmpty(): boolean {
    return this.byId.size === 0;
  }

  /** The files of a view that have the content with this id. */
  filesWith(id: number, view: { get(path: string): FileEntry | undefined }): FileEntry[] {
    const content = this.byId.get(id);
    const files = content?.paths.flatMap((path) => view.get(path) ?? []) ?? [];
    return files.filter((file) => this.byEntry.get(file) === content);
  }

  get tables(): SymbolTables {
    // A query that is still at work must not make the file again.
    if (this.isClosed) throw new Error('The index has been closed.');
    return (this.opened ??= new SymbolTables(this.file));
  }

  close(): void {
    this.isClosed = true;
    this.opened?.close();
    this.opened = null;
  }

  erase(): void {
    this.close();
    deleteDatabase(this.file);
  }

  private contentWith(key: string): Content {
    let content = this.byKey.get(key);
    if (!content) this.byKey.set(key, (content = { key, id: null, symbols: 0, paths: [] }));
    return content;
  }

  private note(id: number, key: string, symbols: number): void {
    this.byId.set(id, Object.assign(this.contentWith(key), { id, symbols }));
  }

  /** Undefined for a pending file that may have symbols. */
  private contentOf(file: FileEntry): Content | null | undefined {
    const known = this.byEntry.get(file);
    if (known !== undefined) return known;
    const language = file.omitted === null && languageOf(file.path);
    if (language && file.hash === null) return undefined;
    const content = language ? this.contentWith(`${file.hash}.${language.name}`) : null;
    if (content && !content.paths.includes(file.path)) content.paths = content.paths.concat(file.path);
    this.byEntry.set(file, content);
    return content;
  }

  /** Reads which contents are stored, and none of their symbols. */
  private load(): Promise<void> {
    const readKeys = async (): Promise<void> => {
      if (!existsSync(this.file)) return;
      for (let last: number | undefined = 0; last !== undefined; await setImmediate()) {
        const rows = this.tables.contentsAfter(last, FILES_BETWEEN_PAUSES);
        for (const row of rows) this.note(...row);
        last = rows.at(-1)?.[0];
      }
    };
    return (this.loading ??= readKeys().catch((error: unknown) => {
      this.loading = null;
      throw error;
    }));
  }

  private async link(files: readonly FileEntry[]): Promise<FileEntry[]> {
    await this.load();
    const lacking: FileEntry[] = [];
    for (let start = 0; start < files.length; start += FILES_BETWEEN_PAUSES) {
      if (start > 0) await setImmediate();
      for (const file of files.slice(start, start + FILES_BETWEEN_PAUSES)) {
        const content = this.contentOf(file);
        if (content !== null && !content?.id) lacking.push(file);
      }
    }
    this.counts = new WeakMap();
    return lacking;
  }

  private async prune(files: readonly FileEntry[], signal: AbortSignal): Promise<void> {
    const used = new Set(files.map((file) => this.byEntry.get(file)));
    const slack = Math.max(SLACK.contents, used.size * SLACK.share);
    if (this.byId.size <= used.size + slack) return;
    // The oldest go, until half of the slack is free again.
    const unused = [...this.byId].filter(([, content]) => !used.has(content)).slice(0, -Math.ceil(slack / 2));
    for (; unused.length > 0; await setImmediate()) {
      signal.throwIfAborted();
      const some = unused.splice(0, REMOVALS_BETWEEN_PAUSES);
      this.tables.remove(some.map(([id]) => id));
      for (const [id, content] of some) {
        this.byId.delete(id);
        Object.assign(content, { id: null, symbols: 0 });
      }
      // A task may still have such a file.
      this.lacked = new WeakMap();
    }
  }
}
