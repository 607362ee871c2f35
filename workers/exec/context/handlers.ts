import type { Handlers } from '@shared/rpc/peer';
import type { ExecContextProtocol } from '@shared/workers/exec-context';

export const contextHandlers: Handlers<ExecContextProtocol> = {};
