import { cleanWorktrees, listWorktrees } from '../projects/disk-use';
import { setInPlace, setSetupCommand } from '../projects/projects';
import { refuseViewer } from '../tasks/allowed-actions';
import type { HandlerFactory } from './context';

export const worktreeHandlers: HandlerFactory<'worktrees'> = (
  services,
  { identity: { tenant, role }, commandEnv },
) => ({
  'worktrees.list': () => listWorktrees(services, tenant, commandEnv),
  'worktrees.clean': () => {
    refuseViewer(role, 'remove worktrees');
    return cleanWorktrees(services, tenant, commandEnv);
  },
  'worktrees.setup': ({ projectId, command }) => {
    refuseViewer(role, "change a project's set-up command");
    return services.store.transact(tenant, (tables) => setSetupCommand(tables, projectId, command));
  },
  'worktrees.inPlace': ({ projectId, inPlace }) => {
    refuseViewer(role, "change where a project's tasks work");
    return services.store.transact(tenant, (tables) => setInPlace(tables, projectId, inPlace));
  },
});
