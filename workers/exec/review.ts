import type { Handlers } from '@shared/rpc/peer';
import type { ExecReviewProtocol } from '@shared/workers/exec-review';
import { apply, recover, rollback } from './apply';
import { inTurn } from './turns';

export const reviewHandlers: Handlers<ExecReviewProtocol> = {
  apply: ({ scope, ...request }) => inTurn(scope, () => apply(scope, request)),
  rollback: ({ scope }) => inTurn(scope, () => rollback(scope)),
  recover: ({ scope }) => inTurn(scope, () => recover(scope)),
};
