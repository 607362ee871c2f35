import type { SimilarChunk } from '@shared/workers/indexer';
import type { View } from '../view';
import { type Chunk, chunkFile } from './chunks';
import { stampOf, type VectorStore } from './store';

/** In a file that has changed, or that a task has its own copy of, a chunk is found where it is now, or not at all. */
export async function nearestChunks(
  view: View,
  store: VectorStore,
  vector: Buffer,
  limit: number,
): Promise<SimilarChunk[]> {
  const neighbours = await store.nearest(vector, limit, (path) => view.get(path)?.omitted === null);
  const present = new Map<string, Chunk[]>();
  const found = new Map<string, SimilarChunk>();
  for (const neighbour of neighbours) {
    const { path, hash, stamp, similarity } = neighbour;
    const file = view.get(path);
    if (!file) continue;
    if (stamp !== stampOf(file) && !present.has(path)) present.set(path, (await chunkFile(view, file)).chunks);
    const place = present.has(path) ? present.get(path)?.find((chunk) => chunk.hash === hash) : neighbour;
    const key = `${place?.line} ${path}`;
    if (place && !found.has(key)) found.set(key, { path, line: place.line, endLine: place.endLine, similarity });
  }
  return [...found.values()];
}
