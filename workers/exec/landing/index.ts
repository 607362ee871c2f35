import type { Handlers } from '@shared/rpc/peer';
import type { ExecLandingProtocol } from '@shared/workers/exec-landing';

export const landingHandlers: Handlers<ExecLandingProtocol> = {};
