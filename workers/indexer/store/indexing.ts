import { byPath, type FileEntry, totalBytes } from '../catalog/entry';
import type { FileSet } from '../catalog/file-set';
import { keepThreadsBusy, onThread } from '../threads';
import { createOutput } from './build-segment';
import type { Segment, SegmentStore } from './segments';
import { MAX_SEGMENT_FILES } from './word-counts';

/** Larger segments make queries faster. This one is a second or two of work, which a pause throws away. */
const MAX_SEGMENT_BYTES = 48 * 1024 * 1024;
/** Each segment costs every query a few reads, so past this many, those of a few files are made into one. */
const MAX_SMALL_SEGMENTS = 8;
const SMALL_SEGMENT_BYTES = 2 * 1024 * 1024;
/** Reading this much takes a query a few milliseconds, so it is not worth a segment. */
const TRIFLE = { files: 100, bytes: 512 * 1024 };

export function isWorthIndexing({ pending }: FileSet): boolean {
  return pending.size > TRIFLE.files || totalBytes(pending) > TRIFLE.bytes;
}

/** The files still current in segments that are mostly outdated, or too small. */
function filesToMove(store: SegmentStore, files: FileSet): FileEntry[] {
  const isSmall = (segment: Segment): boolean =>
    totalBytes(segment.files) < SMALL_SEGMENT_BYTES && segment.files.length < MAX_SEGMENT_FILES / 8;
  const mergesSmall = store.segments.filter(isSmall).length >= MAX_SMALL_SEGMENTS;
  return store.segments.flatMap((segment) => {
    const current = segment.files.filter((file) => files.holds(file));
    return current.length < segment.files.length / 2 || (mergesSmall && isSmall(segment)) ? current : [];
  });
}

function takeBatch(queue: FileEntry[]): FileEntry[] {
  let bytes = 0;
  const end = queue.findIndex(({ size }, count) => count === MAX_SEGMENT_FILES || (bytes += size) > MAX_SEGMENT_BYTES);
  return queue.splice(0, end === -1 ? queue.length : end);
}

/** Puts the files that are pending now into segments. Each finished segment is kept, whatever happens to the rest. */
export async function indexText(store: SegmentStore, files: FileSet, signal: AbortSignal): Promise<void> {
  const queue = [...files.pending, ...filesToMove(store, files)].sort(byPath);

  async function takeBatches(): Promise<void> {
    const output = createOutput();
    while (queue.length > 0) {
      const batch = takeBatch(queue);
      const built = await onThread('buildSegment', { root: files.root, files: batch, output }, signal);
      signal.throwIfAborted();
      queue.unshift(...batch.slice(built.files.length));
      store.add(built);
      // One that has changed since it was listed has a newer entry, which stays pending.
      built.files.forEach((file, place) => files.holds(batch[place] as FileEntry) && files.set(file.path, file));
    }
  }

  if (queue.length > 0) await keepThreadsBusy(takeBatches);
  for (const segment of store.segments) if (!segment.files.some((file) => files.holds(file))) store.drop(segment);
  store.settle();
}
