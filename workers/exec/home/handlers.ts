import type { Handlers } from '@shared/rpc/peer';
import type { ExecHomeProtocol } from '@shared/workers/exec-home';
import { createWorkspace } from './workspace';

export const homeHandlers: Handlers<ExecHomeProtocol> = {
  createWorkspace: ({ root, git, env }) => createWorkspace(root, git, env).then(() => null),
};
