import path from 'node:path';
import { ForgeError } from '@shared/errors';
import type { Handlers } from '@shared/rpc/peer';
import type { SemanticProtocol } from '@shared/workers/indexer-semantic';
import { withIndex, withView } from '../indexes';
import { VectorDamage, VectorDatabase } from './database';
import { nextExcerpts } from './excerpts';
import { nearestChunks } from './nearest';
import { VectorStore } from './store';
import { Survey } from './survey';

/** As long as the project's index stays open. */
const UNUSED_MS = 30 * 60_000;

interface Vectors {
  store: VectorStore;
  survey: Survey;
  timer: NodeJS.Timeout;
}

/** By the index's folder. They are not the `ProjectIndex`'s, because they outlast its rebuilding. */
const opened = new Map<string, Vectors>();

function vectorsIn(folder: string): Vectors {
  const known = opened.get(folder);
  if (known && !known.store.database.ended) return (known.timer.refresh(), known);
  clearTimeout(known?.timer);
  const store = new VectorStore(new VectorDatabase(path.join(folder, 'vectors.db')));
  const timer = setTimeout(() => store.database.close(), UNUSED_MS).unref();
  const vectors = { store, survey: new Survey(store), timer };
  opened.set(folder, vectors);
  return vectors;
}

/** Work that meets damage is done once more, from nothing. */
async function withVectors<Value>(folder: string, work: (vectors: Vectors) => Value | Promise<Value>): Promise<Value> {
  try {
    return await work(vectorsIn(folder));
  } catch (error) {
    if (!(error instanceof VectorDamage)) throw error;
    return work(vectorsIn(folder));
  }
}

export const semanticHandlers: Handlers<SemanticProtocol> = {
  nextExcerpts: ({ scope, model, maxChunks, looksAgain }) =>
    withVectors(scope.project.folder, async ({ store, survey }) => {
      const dimensions = store.dimensionsOf(model) ?? 0;
      store.adopt(model, dimensions);
      await withIndex(scope.project, async ({ isPaused, catalog }) => {
        if (isPaused) {
          const detail = '"forgepilot index" resumes both.';
          throw new ForgeError('CANCELLED', 'Embedding is paused with the index.', { detail, recoverable: true });
        }
        if (looksAgain) await catalog.catchUp();
      });
      return withView(
        scope,
        (view) => survey.catchUp(view, maxChunks).then(() => nextExcerpts(view, store, dimensions)),
        { waitMs: Infinity },
      );
    }),

  storeVectors: ({ folder, model, vectors }) =>
    withVectors(folder, ({ store }) => {
      // The model was changed, or the store erased, while they were made.
      if (store.dimensionsOf(model) === null) return null;
      store.addVectors(
        model,
        Object.entries(vectors).map(([hash, vector]) => [hash, Buffer.from(vector, 'base64')]),
      );
      return null;
    }),

  countVectors: ({ folder, model }) =>
    withVectors(folder, ({ store, survey }) => {
      const { chunks, lacking } = store.dimensionsOf(model) === null ? { chunks: 0, lacking: 0 } : store.count();
      const isSurveyed = survey.isComplete && store.dimensionsOf(model) !== null;
      const { diskBytes } = store.database;
      return { chunks, embedded: chunks - lacking, filesLeftOut: survey.filesLeftOut, diskBytes, isSurveyed };
    }),

  nearestChunks: ({ scope, model, vector, limit }) =>
    withVectors(scope.project.folder, ({ store }) => {
      if (store.dimensionsOf(model) === null) return [];
      const bytes = Buffer.from(vector, 'base64');
      store.adopt(model, bytes.length);
      return withView(scope, (view) => nearestChunks(view, store, bytes, limit));
    }),

  eraseVectors: ({ folder }) => (vectorsIn(folder).store.database.erase(), null),
};
