// How a log lies on disk. Reading goes a chunk at a time, so that no size of log holds up the broker.
import { constants, createReadStream } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { hasCode } from '@shared/errors';
import { folderNameOf } from '@shared/node/tenant-folders';
import { ifMissing } from '../paths';
import { type Head, parseObject } from './record';

const CHUNK_BYTES = 64 * 1024;
/** Several times the longest record. Of a longer line only this much is held in memory. */
const MAX_LINE_BYTES = 1024 * 1024;
/** Always written whole and in place: one sector is never torn, and needs no new room on a full disk. */
const HEAD_BYTES = 128;
const NEWLINE = 0x0a;

/** One month's file, up to the size that it had at some moment. */
export interface Segment {
  month: string;
  file: string;
  size: number;
}

export interface Line {
  text: string;
  segment: Segment;
  offset: number;
}

async function withFile<Value>(
  file: string,
  flags: string | number,
  work: (handle: fs.FileHandle) => Promise<Value>,
): Promise<Value> {
  const handle = await fs.open(file, flags, 0o600);
  return work(handle).finally(() => handle.close());
}

export class LogFiles {
  private readonly folder: string;
  /** Not in the database, which a backup can set back, and not in the log's folder, which can be removed whole. */
  private readonly headFile: string;

  constructor(dataFolder: string, tenant: string) {
    const name = folderNameOf(tenant);
    this.folder = path.join(dataFolder, 'audit', name);
    this.headFile = path.join(dataFolder, 'audit-heads', `${name}.json`);
  }

  /** Oldest first. */
  async segments(): Promise<Segment[]> {
    const names = await fs.readdir(this.folder).catch(ifMissing<string[]>([]));
    const months = names.flatMap((name) => /^audit-(\d{4}-\d\d)\.jsonl$/.exec(name)?.[1] ?? []).sort();
    return Promise.all(
      months.map(async (month) => ({
        month,
        file: this.fileOf(month),
        size: (await fs.stat(this.fileOf(month))).size,
      })),
    );
  }

  async append(month: string, text: string, { isNew }: { isNew: boolean }): Promise<void> {
    await this.write(this.fileOf(month), 'a', isNew, async (handle) => {
      await handle.appendFile(text);
      await handle.datasync();
    });
  }

  async readHead(): Promise<Head | null> {
    const text = await fs.readFile(this.headFile, 'utf8').catch(ifMissing(''));
    const { seq, hash } = parseObject(text.slice(0, HEAD_BYTES));
    return Number.isSafeInteger(seq) && typeof hash === 'string' ? { seq: seq as number, hash } : null;
  }

  /** Only a new one is flushed. One that a power cut leaves behind the log is caught up with it. */
  async writeHead({ seq, hash }: Head, { isNew }: { isNew: boolean }): Promise<void> {
    await this.write(this.headFile, constants.O_WRONLY | constants.O_CREAT, isNew, async (handle) => {
      await handle.writeFile(`${JSON.stringify({ seq, hash }).padEnd(HEAD_BYTES - 1)}\n`);
      if (isNew) await handle.datasync();
    });
  }

  async erase(): Promise<void> {
    for (const { file } of await this.segments()) await fs.rm(file, { force: true });
    await fs.rm(this.headFile, { force: true });
  }

  private fileOf(month: string): string {
    return path.join(this.folder, `audit-${month}.jsonl`);
  }

  private async write(
    file: string,
    flags: string | number,
    isNew: boolean,
    work: (handle: fs.FileHandle) => Promise<void>,
  ): Promise<void> {
    const folder = path.dirname(file);
    await withFile(file, flags, work).catch(async (error: unknown) => {
      if (!hasCode(error, 'ENOENT')) throw error;
      await fs.mkdir(folder, { recursive: true, mode: 0o700 });
      await withFile(file, flags, work);
    });
    if (!isNew) return;
    // A new name is durable once its folder is. Windows and some file systems cannot flush a folder.
    for (const above of [folder, path.dirname(folder)])
      await withFile(above, 'r', (handle) => handle.sync()).catch(() => {});
  }
}

export async function* linesForwards(segments: Segment[]): AsyncGenerator<string> {
  for (const { file, size } of segments.filter((segment) => segment.size > 0)) {
    let rest = '';
    // Not readline, which also ends a line at characters that JSON leaves inside a string.
    for await (const chunk of createReadStream(file, { end: size - 1, encoding: 'utf8' })) {
      const lines = (rest + (chunk as string)).split('\n');
      rest = lines.pop()?.slice(0, MAX_LINE_BYTES) ?? '';
      yield* lines;
    }
    if (rest) yield rest;
  }
}

/** Leaves out empty lines. */
export async function* linesBackwards(segments: Segment[]): AsyncGenerator<Line> {
  for (const segment of segments.toReversed()) {
    let rest = Buffer.alloc(0);
    for (let start = segment.size; start > 0;) {
      const chunk = Buffer.alloc(Math.min(CHUNK_BYTES, start));
      start -= chunk.length;
      await withFile(segment.file, 'r', (handle) => handle.read(chunk, 0, chunk.length, start));
      rest = Buffer.concat([chunk, rest.subarray(0, MAX_LINE_BYTES)]);
      while (rest.length > 0) {
        const at = rest.lastIndexOf(NEWLINE);
        if (at === -1 && start > 0) break;
        if (at + 1 < rest.length) yield { text: rest.toString('utf8', at + 1), segment, offset: start + at + 1 };
        rest = rest.subarray(0, Math.max(at, 0));
      }
    }
  }
}

export async function endsInMidLine({ file, size }: Segment): Promise<boolean> {
  if (size === 0) return false;
  const { buffer } = await withFile(file, 'r', (handle) => handle.read(Buffer.alloc(1), 0, 1, size - 1));
  return buffer[0] !== NEWLINE;
}
