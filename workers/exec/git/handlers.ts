import type { Handlers } from '@shared/rpc/peer';
import type { ExecGitProtocol } from '@shared/workers/exec-git';

export const gitHandlers: Handlers<ExecGitProtocol> = {};
