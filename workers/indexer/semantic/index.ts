// SKELETON
import type { Handlers } from '@shared/rpc/peer';
import type { SemanticProtocol } from '@shared/workers/indexer-semantic';

export const semanticHandlers: Handlers<SemanticProtocol> = {};
