// Runs on a thread.
import { textOf } from '@shared/node/text-bytes';
import { blobId, readBytes, readText } from '../catalog/content';
import { pack } from './packing';
import { parse } from './parse';
import type { Parsed } from './parsed';
import { termsOf } from './terms';
import { ParseFailure } from './tree-sitter';

/** The largest text takes a few seconds on a slow, busy machine. */
const TIME_LIMIT_MS = 20_000;

export interface FileSymbols {
  count: number;
  outline: Uint8Array;
  terms: string;
}

/** A file that defeats the parser has no symbols, and is not tried again until it changes. */
function parseOrGiveUp(path: string, text: Buffer | null): Promise<Parsed> {
  return parse(path, text, TIME_LIMIT_MS).catch((error: unknown) => {
    // The second is a pattern that has run out of stack.
    if (error instanceof ParseFailure || error instanceof RangeError) return { symbols: [], imports: [] };
    throw error;
  });
}

export async function parseOutline({ root, path }: { root: string; path: string }): Promise<Uint8Array> {
  return pack(await parseOrGiveUp(path, readText(root, path)));
}

/** Null for a file that no longer has its hash. */
export async function parseBatch(batch: {
  root: string;
  files: { path: string; hash: string | null }[];
}): Promise<(FileSymbols | null)[]> {
  const results: (FileSymbols | null)[] = [];
  for (const { path, hash } of batch.files) {
    const bytes = readBytes(`${batch.root}/${path}`)?.bytes;
    const isSame = bytes && blobId(bytes) === hash;
    const parsed = isSame && (await parseOrGiveUp(path, textOf(bytes)));
    results.push(
      parsed ? { count: parsed.symbols.length, outline: pack(parsed), terms: termsOf(parsed.symbols) } : null,
    );
  }
  return results;
}
