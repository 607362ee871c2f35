import type { Handlers } from '@shared/rpc/peer';
import type { ExecFilesProtocol } from '@shared/workers/exec-files';
import { showInFileManager } from './file-manager';

export const filesHandlers: Handlers<ExecFilesProtocol> = {
  showInFileManager: ({ path, env }) => showInFileManager(path, env),
};
