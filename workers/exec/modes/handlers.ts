import type { Handlers } from '@shared/rpc/peer';
import type { ExecModesProtocol } from '@shared/workers/exec-modes';

export const modesHandlers: Handlers<ExecModesProtocol> = {};
