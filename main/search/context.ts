import type { RankedFile } from '@shared/domain/search';
import type { ViewScope } from '@shared/workers/indexer';
import type { Orientation } from '@shared/workers/indexer-context';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import type { Searcher } from './scope';
import { findSimilar } from './similar';

/** The right file is seldom further down, and a model can search for the rest. */
const ORIENTING_FILES = 10;
/** A task's start waits no longer for an index that is still being built. */
const INDEX_WAIT_MS = 3000;

export async function rankFiles(
  searcher: Searcher,
  scope: ViewScope,
  text: string,
  limit: number,
): Promise<RankedFile[]> {
  const similar = await findSimilar(searcher, scope, text);
  const { supervisor } = searcher.services;
  return onceMoreIfWorkerDies(() => supervisor.indexer().call('rankFiles', { scope, text, limit, similar }));
}

export async function orient(searcher: Searcher, scope: ViewScope, text: string): Promise<Orientation> {
  const similar = await findSimilar(searcher, scope, text);
  const params = { scope, text, limit: ORIENTING_FILES, similar, withinMs: INDEX_WAIT_MS };
  return onceMoreIfWorkerDies(() => searcher.services.supervisor.indexer().call('orient', params));
}
