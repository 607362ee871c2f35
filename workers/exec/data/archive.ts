import { closeSync, createReadStream, openSync, writeFileSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { ForgeError } from '@shared/errors';
import type { ArchiveSource } from '@shared/workers/exec-data';
import { Zip, ZipDeflate } from 'fflate';
import { makePrivateFolder } from '../files/task-folder';
import { walk } from '../worktree/walk';
import { tablesOf } from './tables';

/** What the ZIP format holds without its 64-bit extension, which fflate does not write. */
const MAX_BYTES = 4_000_000_000;
const MAX_ENTRIES = 65_000;

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export const archivesUnderWay = new Map<string, { done: number; total: number }>();

function tooLarge(): ForgeError {
  return new ForgeError('QUOTA_EXCEEDED', `An archive holds at most 4 GB and ${MAX_ENTRIES} files.`, {
    detail: 'Stop ForgePilot and copy the data folder instead, or let retention remove old tasks first.',
  });
}

async function* entriesOf(source: ArchiveSource): AsyncGenerator<[name: string, chunks: Chunks]> {
  if ('text' in source) return yield [source.name, [Buffer.from(source.text)]];
  if ('database' in source) {
    for await (const [table, lines] of tablesOf(source.database, source.tenant))
      yield [`${source.name}/${table}.jsonl`, lines];
    return;
  }
  const files: string[] = [];
  await walk(source.path, (file, stats) => void (stats.isFile() && files.push(file)));
  for (const file of files) {
    const name = path.posix.join(source.name, ...path.relative(source.path, file).split(path.sep));
    if (!source.hides) yield [name, createReadStream(file)];
    else {
      const text = source.hides.reduce((rest, hidden) => rest.replaceAll(hidden, '~'), await fs.readFile(file, 'utf8'));
      yield [name, [Buffer.from(text)]];
    }
  }
}

/** The archive appears whole or not at all, and takes little memory whatever its size. */
export async function writeArchive(
  file: string,
  sources: ArchiveSource[],
): Promise<{ bytes: number; entries: number }> {
  await makePrivateFolder(path.dirname(file));
  const partial = `${file}.partial`;
  const descriptor = openSync(partial, 'w', 0o600);
  const [progress, written] = [
    { done: 0, total: sources.length },
    { bytes: 0, entries: 0 },
  ];
  let failure: unknown;
  const zip = new Zip((error, chunk) => {
    try {
      if (error) throw error;
      if ((written.bytes += chunk.length) > MAX_BYTES) throw tooLarge();
      writeFileSync(descriptor, chunk);
    } catch (cause) {
      failure ??= cause;
    }
  });
  function throwIfFailed(): void {
    if (failure) throw failure as Error;
  }

  async function add(name: string, chunks: Chunks): Promise<void> {
    if (++written.entries > MAX_ENTRIES) throw tooLarge();
    const entry = new ZipDeflate(name, { level: 3 });
    zip.add(entry);
    let length = 0;
    for await (const chunk of chunks) {
      if ((length += chunk.length) > MAX_BYTES) throw tooLarge();
      entry.push(chunk);
      throwIfFailed();
      // The worker has other callers, and must answer the supervisor.
      await nextTurn();
    }
    entry.push(new Uint8Array(), true);
  }

  archivesUnderWay.set(file, progress);
  try {
    try {
      for (const source of sources) {
        for await (const [name, chunks] of entriesOf(source)) await add(name, chunks);
        progress.done++;
      }
      zip.end();
      throwIfFailed();
    } finally {
      closeSync(descriptor);
    }
    await fs.rename(partial, file);
    return written;
  } finally {
    archivesUnderWay.delete(file);
    await fs.rm(partial, { force: true });
  }
}
