import path from 'node:path';
import type { Caller } from '@shared/domain/caller';
import type { Project } from '@shared/domain/project';
import { ForgeError } from '@shared/errors';
import type { Services } from '../services';
import { findFolder } from './folders';
import { openProject } from './projects';

export async function createProject(
  services: Services,
  { identity, commandEnv }: Caller,
  { parent, name: given, git }: { parent: string; name: string; git: boolean },
): Promise<Project> {
  const name = given.trim();
  if (/^(\.{0,2}|\.git)$|[/\\\p{Cc}]/iu.test(name)) {
    throw new ForgeError('INVALID_INPUT', `"${given}" cannot be the name of a workspace.`, {
      detail: 'Give the name of one folder, with no "/" or "\\" in it.',
    });
  }
  const root = path.join(await findFolder(parent), name);
  await services.supervisor.exec(null).call('createWorkspace', { root, git, env: commandEnv });
  return openProject(services, identity.tenant, root);
}
