import type { Handlers } from '@shared/rpc/peer';
import type { ExecHomeProtocol } from '@shared/workers/exec-home';

export const homeHandlers: Handlers<ExecHomeProtocol> = {};
