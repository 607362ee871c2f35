import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { FileEntry } from '../catalog/entry';
import { onThread } from '../threads';
import type { View } from '../view';
import { pack } from './packing';
import { parse } from './parse';
import { ParseFailure } from './tree-sitter';

/** Such a file takes some tens of milliseconds, which is less than the start of a thread. */
const MAX_MAIN_THREAD_BYTES = 48 * 1024;
const MAIN_THREAD_TIME_LIMIT_MS = 200;

const outlines = new WeakMap<FileEntry, Promise<Uint8Array>>();
const inTurn = pLimit(1);

async function parseHere(view: View, file: FileEntry): Promise<Uint8Array | null> {
  // Other queries are answered between two files.
  await setImmediate();
  try {
    return pack(await parse(file.path, view.read(file), MAIN_THREAD_TIME_LIMIT_MS));
  } catch (error) {
    if (error instanceof ParseFailure) return null;
    throw error;
  }
}

async function parseSomewhere(view: View, file: FileEntry): Promise<Uint8Array> {
  const packed = file.size <= MAX_MAIN_THREAD_BYTES ? await inTurn(parseHere, view, file) : null;
  return packed ?? onThread('parseOutline', { root: view.root, path: file.path }, new AbortController().signal);
}

export function isParsedOnDemand(file: FileEntry): boolean {
  return outlines.has(file);
}

/** The packed outline of a file that the store lacks. */
export function parseOnDemand(view: View, file: FileEntry): Promise<Uint8Array> {
  let outline = outlines.get(file);
  if (!outline) {
    outlines.set(file, (outline = parseSomewhere(view, file)));
    outline.catch(() => outlines.delete(file));
  }
  return outline;
}
