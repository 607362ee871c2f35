import type { Handlers } from '@shared/rpc/peer';
import type { ExecHomeProtocol } from '@shared/workers/exec-home';
import { eraseProject, findTaskWorktrees } from './erase';
import { createWorkspace } from './workspace';

export const homeHandlers: Handlers<ExecHomeProtocol> = {
  createWorkspace: ({ root, git, env }) => createWorkspace(root, git, env).then(() => null),
  findTaskWorktrees: ({ scope, taskIds }) => findTaskWorktrees(scope, taskIds),
  eraseProject: ({ scope, ownerIds, paths }) => eraseProject(scope, ownerIds, paths).then(() => null),
};
