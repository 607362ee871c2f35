import type { Handlers } from '@shared/rpc/peer';
import type { ExecFilesProtocol } from '@shared/workers/exec-files';

export const filesHandlers: Handlers<ExecFilesProtocol> = {};
