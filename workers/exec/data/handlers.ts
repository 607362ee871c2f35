import type { Handlers } from '@shared/rpc/peer';
import type { ExecDataProtocol } from '@shared/workers/exec-data';

export const dataHandlers: Handlers<ExecDataProtocol> = {};
