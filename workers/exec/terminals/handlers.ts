import type { Handlers } from '@shared/rpc/peer';
import type { ExecTerminalsProtocol } from '@shared/workers/exec-terminals';

export const terminalsHandlers: Handlers<ExecTerminalsProtocol> = {};
