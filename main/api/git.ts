import type { GitScope } from '@shared/workers/exec-git';
import { getProject } from '../projects/projects';
import type { HandlerFactory } from './context';

export const gitHandlers: HandlerFactory<'git'> = ({ store, supervisor }, { identity, commandEnv }) => {
  const exec = supervisor.exec(null);
  async function scopeOf(projectId: string): Promise<GitScope> {
    const { path, trust } = await store.transact(identity.tenant, (tables) => getProject(tables, projectId));
    return { projectPath: path, env: commandEnv, runsFilters: trust === 'commands' };
  }
  return {
    'git.head': async ({ projectId }) => exec.call('gitHead', { scope: await scopeOf(projectId) }),
    'git.status': async ({ projectId, ...page }) =>
      exec.call('gitStatus', { scope: await scopeOf(projectId), ...page }),
    'git.log': async ({ projectId, ...query }) => exec.call('gitLog', { scope: await scopeOf(projectId), ...query }),
  };
};
