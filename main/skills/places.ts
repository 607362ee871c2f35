import type { Caller } from '@shared/domain/caller';
import { pathPatterns } from '@shared/domain/path-rules';
import type { SkillPlaces } from '@shared/workers/exec-skills';
import { enabledPlugins } from '../plugins/enabled';
import { getProject } from '../projects/projects';
import type { Services } from '../services';
import { installedFolder, readInstalled, readSwitches } from './saved';

export async function skillPlaces(services: Services, caller: Caller, projectId?: string): Promise<SkillPlaces> {
  const { tenant, role } = caller.identity;
  const policy = await services.policies.resolve(caller);
  const { project, skills, switches } = await services.store.transact(tenant, async (tables) => ({
    project: projectId === undefined ? null : await getProject(tables, projectId),
    skills: await readInstalled(tables),
    switches: await readSwitches(tables, projectId),
  }));
  const plugins = await enabledPlugins(services, tenant, projectId);
  const { HOME, USERPROFILE } = caller.commandEnv;
  return {
    project: project && { path: project.path, paths: pathPatterns(project.access, policy) },
    // On a shared machine it is not the caller's own, so it is read only for those who could run a program there.
    home: (policy.roles[role].allow.includes('configure') && (HOME || USERPROFILE)) || null,
    installed: { folder: installedFolder(services.dataFolder, tenant), skills },
    plugins: plugins.map(({ name, folder, skillFolders }) => ({ name, folder, skillFolders })),
    switches,
  };
}
