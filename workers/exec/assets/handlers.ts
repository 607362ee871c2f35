import type { Handlers } from '@shared/rpc/peer';
import type { ExecAssetsProtocol } from '@shared/workers/exec-assets';

export const assetsHandlers: Handlers<ExecAssetsProtocol> = {};
