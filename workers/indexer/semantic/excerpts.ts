import type { Excerpt } from '@shared/workers/indexer-semantic';
import type { View } from '../view';
import { type Chunk, type ChunkedFile, chunkFile } from './chunks';
import type { VectorStore } from './store';

/** The most that Hugging Face's embedding server takes at once by default. */
const MAX_BATCH_CHUNKS = 32;
/** What the broker relays at once, less the envelope. It holds for the texts and for their vectors. */
const MAX_BATCH_BYTES = 60_000;
/** Assumed until the model's first answer. */
const LARGEST_DIMENSIONS = 8192;
/** Back to the first line of the longest private key, and on to where any token is recognised. */
const [MARGIN_BEFORE, MARGIN_AFTER] = [7000, 1000];

function excerptOf(path: string, { heading, text }: ChunkedFile, wanted: Chunk[]): Excerpt {
  const from = Math.max(0, (wanted[0]?.start ?? 0) - MARGIN_BEFORE);
  const chunks = wanted.map(({ hash, start, end }) => ({ hash, start: start - from, end: end - from }));
  return { path, heading, text: text.slice(from, (wanted.at(-1)?.end ?? 0) + MARGIN_AFTER), chunks };
}

/** The next chunks to embed. Their files are read again, so that a vector is always of the text that was hashed. */
export async function nextExcerpts(view: View, store: VectorStore, dimensions: number): Promise<Excerpt[]> {
  const vectorBytes = ((dimensions || LARGEST_DIMENSIONS) * 4) / 3 + 32;
  const maxChunks = Math.min(MAX_BATCH_CHUNKS, Math.floor(MAX_BATCH_BYTES / vectorBytes));
  const taken = new Set<string>();
  let batch: Excerpt[] = [];
  for (let paths; batch.length === 0 && (paths = store.lackingFiles(maxChunks)).length > 0;) {
    for (const path of paths) {
      const file = view.get(path);
      if (!file) {
        store.removeFile(path);
        continue;
      }
      const chunked = await chunkFile(view, file);
      store.setFile(file, chunked.chunks);
      const [lacking, earlier, wanted] = [store.lackingHashes(path), batch, [] as Chunk[]];
      for (const chunk of chunked.chunks) {
        if (!lacking.has(chunk.hash) || taken.has(chunk.hash)) continue;
        wanted.push(chunk);
        const grown = [...earlier, excerptOf(path, chunked, wanted)];
        if (taken.size > 0 && Buffer.byteLength(JSON.stringify(grown)) > MAX_BATCH_BYTES) return batch;
        batch = grown;
        if (taken.add(chunk.hash).size === maxChunks) return batch;
      }
    }
  }
  if (batch.length === 0) store.database.settle();
  return batch;
}
