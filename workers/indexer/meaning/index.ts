// SKELETON
import type { Handlers } from '@shared/rpc/peer';
import type { MeaningProtocol } from '@shared/workers/indexer-meaning';

export const meaningHandlers: Handlers<MeaningProtocol> = {};
