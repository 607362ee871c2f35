import type { Handlers } from '@shared/rpc/peer';
import type { ExecChecksProtocol } from '@shared/workers/exec-checks';

export const checksHandlers: Handlers<ExecChecksProtocol> = {};
