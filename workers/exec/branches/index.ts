import type { Handlers } from '@shared/rpc/peer';
import type { ExecBranchProtocol } from '@shared/workers/exec-branches';
import { writePatch } from '../repository/patches';
import { openRepository } from '../repository/repository';
import { inTurn } from '../turns';
import { acceptedTree } from './accepted';
import { cherryPick } from './cherry-pick';
import { commitChange, inspectCommit } from './commit';

export const branchHandlers: Handlers<ExecBranchProtocol> = {
  writeAcceptedPatch: async ({ scope, ...change }) =>
    writePatch(scope, { ...change, tree: await acceptedTree(scope, await openRepository(scope), change) }),
  inspectCommit: ({ scope, ...change }) => inTurn(scope, () => inspectCommit(scope, change)),
  commitChange: ({ scope, message, ...change }) => inTurn(scope, () => commitChange(scope, change, message)),
  cherryPick: ({ scope, commit }) => inTurn(scope, () => cherryPick(scope, commit)),
};
