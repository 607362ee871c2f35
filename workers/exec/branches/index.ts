import type { Handlers } from '@shared/rpc/peer';
import type { ExecBranchProtocol } from '@shared/workers/exec-branches';

export const branchHandlers: Handlers<ExecBranchProtocol> = {};
