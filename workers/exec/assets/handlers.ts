import type { Handlers } from '@shared/rpc/peer';
import type { ExecAssetsProtocol } from '@shared/workers/exec-assets';
import { writeShownPatch } from './shown-patch';
import { copyTaskLog, readTaskLog } from './task-log';

export const assetsHandlers: Handlers<ExecAssetsProtocol> = {
  writeShownPatch: ({ scope, ...trees }) => writeShownPatch(scope, trees),
  readTaskLog: ({ maxBytes, ...query }) => readTaskLog(query, maxBytes),
  copyTaskLog: ({ file, ...query }) => copyTaskLog(query, file).then(() => null),
};
