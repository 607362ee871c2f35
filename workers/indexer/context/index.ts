// SKELETON
import type { Handlers } from '@shared/rpc/peer';
import type { ContextProtocol } from '@shared/workers/indexer-context';
import { withView } from '../indexes';

export const contextHandlers: Handlers<ContextProtocol> = {
  rankFiles: ({ scope }) => withView(scope, () => [], { waitMs: Infinity }),
};
