import { accessSync, constants } from 'node:fs';
import { hasCode } from '@shared/errors';
import { CLOCK_TICK_MS, entryOf, type FileEntry } from '../catalog/entry';
import { textOf } from '@shared/node/text-bytes';
import { blobId, createReadBuffer, isReachedDirectly, readBytes } from '../catalog/content';
import { forEachWord, WORD_KEY_BITS } from '../context/words';
import { collectGrams, GRAM_BITS } from '../text/grams';
import { encodePages, MAX_PAIR_BYTES, type Pages, Pairs } from './postings';
import { packPosting } from './word-counts';

/** A segment ends early at this many pairs of either kind, which bounds a thread's memory whatever the files hold. */
const MAX_PAIRS = 3_500_000;
/** More than the different words of the largest file, so that the table of one file's words never fills. */
const WORD_TABLE_SIZE = 1 << 20;

export interface SegmentRequest {
  root: string;
  files: FileEntry[];
  /** From `createOutput`. The pages lie in it until the next request that names it. */
  output: SharedArrayBuffer;
}

export interface BuiltSegment {
  /** The first of the requested files, as they were when they were read. */
  files: FileEntry[];
  grams: Pages;
  words: Pages;
}

/** Shared and used again, because copies would pile up in both threads. What is never written takes no memory. */
export function createOutput(): SharedArrayBuffer {
  return new SharedArrayBuffer(2 * (MAX_PAIRS + WORD_TABLE_SIZE) * MAX_PAIR_BYTES);
}

/** A thread's working memory, which serves one segment after another. */
class Room {
  readonly grams = new Pairs(MAX_PAIRS + WORD_TABLE_SIZE);
  readonly words = new Pairs(MAX_PAIRS + WORD_TABLE_SIZE);
  readonly spare = new Pairs(MAX_PAIRS + WORD_TABLE_SIZE);
  /** One file's words: each key, followed by its count. */
  readonly table = new Uint32Array(2 * WORD_TABLE_SIZE);
  readonly taken = new Uint32Array(WORD_TABLE_SIZE);
  readonly buffer = createReadBuffer();
}
let room: Room | undefined;

/** Returns how many words the text has. */
function collectWords(text: Buffer, file: number, { words, table, taken }: Room): number {
  // A small table stays in the processor's cache.
  const mask = Math.min(WORD_TABLE_SIZE, 2 ** Math.ceil(Math.log2(text.length + 2))) - 1;
  const most = (mask * 3) >>> 2;
  let [different, total] = [0, 0];
  forEachWord(text, (key) => {
    let place = key & mask;
    while (table[2 * place + 1] !== 0 && table[2 * place] !== key) place = (place + 1) & mask;
    if (table[2 * place + 1] === 0) {
      if (different === most) return;
      table[2 * place] = key;
      taken[different++] = place;
    }
    table[2 * place + 1]!++;
    total++;
  });
  for (const place of taken.subarray(0, different)) {
    words.keys[words.length] = table[2 * place]!;
    words.values[words.length++] = packPosting(file, table[2 * place + 1]!);
    table[2 * place + 1] = 0;
  }
  return total;
}

/** Any other failure to read may pass, so that file is tried again after the next look. */
function isClosedToUs(file: string): boolean {
  try {
    accessSync(file, constants.R_OK);
    return false;
  } catch (error) {
    return hasCode(error, 'EACCES');
  }
}

function indexFile(root: string, listed: FileEntry, place: number, into: Room): FileEntry {
  const file = `${root}/${listed.path}`;
  const read = isReachedDirectly(root, listed.path) ? readBytes(file, into.buffer) : null;
  if (!read)
    return { ...listed, changedAt: isClosedToUs(file) ? listed.changedAt : 0, omitted: 'unreadable', hash: null };
  const { bytes, stats } = read;
  const seen = entryOf(listed.path, stats, null);
  // Such a file is indexed again after the next look.
  const changedAt = Math.abs(Date.now() - seen.changedAt) < CLOCK_TICK_MS ? 0 : seen.changedAt;
  const text = textOf(bytes);
  if (!text) return { ...seen, changedAt, omitted: 'binary' };
  collectGrams(text, place, into.grams);
  const withLf = bytes.includes(13) ? Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1') : null;
  return {
    ...seen,
    changedAt,
    hash: blobId(bytes),
    lfHash: withLf && blobId(withLf),
    words: collectWords(text, place, into),
  };
}

export function buildSegment({ root, files, output }: SegmentRequest): BuiltSegment {
  const { grams, words, spare } = (room ??= new Room());
  grams.length = words.length = 0;
  const indexed: FileEntry[] = [];
  for (const file of files) {
    if (Math.max(grams.length, words.length) > MAX_PAIRS) break;
    indexed.push(indexFile(root, file, indexed.length, room));
  }
  const gramPages = encodePages(grams, spare, GRAM_BITS, new Uint8Array(output));
  const wordPages = encodePages(words, spare, WORD_KEY_BITS, new Uint8Array(output, gramPages.bytes.length));
  return { files: indexed, grams: gramPages, words: wordPages };
}
