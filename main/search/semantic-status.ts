import type { SemanticStatus } from '@shared/api/semantic';
import { toErrorData } from '@shared/errors';
import { modelKey } from '../models/embedding';
import { getProject } from '../projects/projects';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { embeddingProfileOf, MAX_CHUNKS } from './embedding-pass';
import { projectScope, type Searcher } from './scope';
import { readIndexSettings } from './settings';

const off: SemanticStatus = {
  state: 'off',
  profile: null,
  baseUrl: null,
  chunks: 0,
  embedded: 0,
  maxChunks: MAX_CHUNKS,
  filesLeftOut: 0,
  diskBytes: 0,
  error: null,
  rankingError: null,
};

async function describeWork(searcher: Searcher): Promise<SemanticStatus> {
  const { supervisor, embeddings } = searcher.services;
  const profile = await embeddingProfileOf(searcher);
  if (!profile) return off;
  const { folder } = (await projectScope(searcher, 'task')).project;
  const { isSurveyed, ...counts } = await onceMoreIfWorkerDies(() =>
    supervisor.indexer().call('countVectors', { folder, model: modelKey(profile) }),
  );
  const { error, rankingError } = embeddings.of(searcher.projectId);
  const known = { ...off, ...counts, profile: profile.name, baseUrl: profile.baseUrl, rankingError };
  if (error) return error.code === 'CANCELLED' ? { ...known, state: 'paused' } : { ...known, state: 'failed', error };
  return { ...known, state: !isSurveyed ? 'reading' : counts.embedded < counts.chunks ? 'embedding' : 'ready' };
}

/** Whatever is wrong is part of the status, so that the way to turn it off stays in view. */
export async function semanticStatus(searcher: Searcher): Promise<SemanticStatus> {
  const { services, caller, projectId } = searcher;
  const { embeddingProfile: profile } = await services.store.transact(caller.identity.tenant, async (tables) =>
    readIndexSettings(tables, (await getProject(tables, projectId)).id),
  );
  return describeWork(searcher).catch((error: unknown) => ({
    ...off,
    state: 'failed',
    profile,
    error: toErrorData(error),
  }));
}
