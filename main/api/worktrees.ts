import { cleanWorktrees, listWorktrees } from '../projects/disk-use';
import { setInPlace, setSetupCommand } from '../projects/projects';
import type { HandlerFactory } from './context';

export const worktreeHandlers: HandlerFactory<'worktrees'> = (services, { identity: { tenant }, commandEnv }) => ({
  'worktrees.list': () => listWorktrees(services, tenant, commandEnv),
  'worktrees.clean': () => cleanWorktrees(services, tenant, commandEnv),
  'worktrees.setup': ({ projectId, command }) =>
    services.store.transact(tenant, (tables) => setSetupCommand(tables, projectId, command)),
  'worktrees.inPlace': ({ projectId, inPlace }) =>
    services.store.transact(tenant, (tables) => setInPlace(tables, projectId, inPlace)),
});
