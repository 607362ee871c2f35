import { ForgeError } from '@shared/errors';
import type { Excerpt } from '@shared/workers/indexer-semantic';
import { maskSpans, type Redactor, type Span } from '../gate/redact';
import { getProfile } from '../models/connection';
import { type Embedder, EMBEDDING_LIMIT_MS, embedTexts, modelKey, profileEmbedder } from '../models/embedding';
import type { ModelProfileRow } from '../models/tables';
import { learnSecretsIn } from '../sensitive-files';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import type { Pass } from './embedding-jobs';
import { projectScope, type Searcher } from './scope';
import { readIndexSettings } from './settings';

/** About 30 MB of source. A query compares every vector, so this bounds its time as well as the disk. */
export const MAX_CHUNKS = 50_000;
/** Finding the sensitive files takes a walk of the whole folder, which is too much for every batch. */
const RESCAN_AFTER_MS = 15_000;

/** Null while semantic search is off. */
export function embeddingProfileOf({ services, caller, projectId }: Searcher): Promise<ModelProfileRow | null> {
  return services.store.transact(caller.identity.tenant, async (tables) => {
    const { embeddingProfile } = await readIndexSettings(tables, projectId);
    return embeddingProfile === null ? null : getProfile(tables, embeddingProfile);
  });
}

function maskedChunks(redactor: Redactor, { heading, text, chunks }: Excerpt): string[] {
  const secrets = redactor.find(text, { mayGoOn: true });
  return chunks.map(({ start, end }) => {
    const inside = secrets
      .filter(([from, to]) => from < end && to > start)
      .map(([from, to]): Span => [Math.max(from - start, 0), to - start]);
    return redactor.redact(heading) + maskSpans(text.slice(start, end), inside);
  });
}

/** The settings, the rules and the policy are read for each batch, so a change holds from the next one. */
export function embeddingPass(searcher: Searcher): Pass {
  const { supervisor } = searcher.services;
  const redactor = searcher.services.redactor.within(searcher.caller.identity.tenant);
  const indexer = supervisor.indexer();
  return async ({ signal, looksAgain, onWork }) => {
    // Kept, because a keychain may ask the user each time that it is read.
    let known: { savedAt: string; embedder: Embedder; vectorLength?: number } | undefined;
    let scan = { rules: '', at: 0 };
    for (; ; looksAgain = false) {
      const profile = await embeddingProfileOf(searcher);
      if (!profile) return false;
      const [scope, model] = [await projectScope(searcher, 'task'), modelKey(profile)];
      const { root, ripgrepPath, folder, sensitive } = scope.project;
      const excerpts = await onceMoreIfWorkerDies(() => {
        signal.throwIfAborted();
        return indexer.call('nextExcerpts', { scope, model, maxChunks: MAX_CHUNKS, looksAgain });
      });
      if (excerpts.length === 0) return true;
      onWork();

      const rules = JSON.stringify(sensitive);
      if (rules !== scan.rules || Date.now() - scan.at > RESCAN_AFTER_MS) {
        await learnSecretsIn(searcher.services, { root, ripgrepPath, patterns: scope.patterns });
        scan = { rules, at: Date.now() };
      }
      if (known?.savedAt !== profile.createdAt)
        known = { savedAt: profile.createdAt, embedder: await profileEmbedder(profile, searcher.caller) };
      redactor.remember(known.embedder.model.apiKey);
      const texts = excerpts.flatMap((excerpt) => maskedChunks(redactor, excerpt));
      const request = {
        texts,
        files: excerpts.map(({ path }) => path),
        timeLimitMs: EMBEDDING_LIMIT_MS,
        retries: true,
      };
      const made = await embedTexts(searcher, known.embedder, request, signal);

      // Each change of size empties the store, so this would never end.
      if (made[0]?.length !== (known.vectorLength ??= made[0]?.length)) {
        throw new ForgeError('MODEL_RESPONSE_INVALID', `"${profile.model}" answers with vectors of changing size.`, {
          detail: 'Check that its server has only one model of that name.',
          recoverable: true,
        });
      }
      const hashes = excerpts.flatMap(({ chunks }) => chunks.map(({ hash }) => hash));
      const vectors = Object.fromEntries(hashes.map((hash, index) => [hash, made[index] as string]));
      await onceMoreIfWorkerDies(() => indexer.call('storeVectors', { folder, model, vectors }));
    }
  };
}
