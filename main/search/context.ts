// SKELETON
import type { Caller } from '@shared/domain/caller';
import type { RankedFile } from '@shared/domain/search';
import type { ViewScope } from '@shared/workers/indexer';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import type { Searcher } from './scope';
import { findSimilar } from './similar';

export async function rankFiles(
  searcher: Searcher & { caller: Caller },
  scope: ViewScope,
  text: string,
  limit: number,
): Promise<RankedFile[]> {
  const similar = await findSimilar(searcher, scope, text);
  const indexer = searcher.services.supervisor.indexer();
  return onceMoreIfWorkerDies(() => indexer.call('rankFiles', { scope, text, limit, similar }));
}
