import type { Handlers } from '@shared/rpc/peer';
import type { ExecComposerProtocol } from '@shared/workers/exec-composer';

export const composerHandlers: Handlers<ExecComposerProtocol> = {};
