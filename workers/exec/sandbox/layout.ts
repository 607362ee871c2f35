import path from 'node:path';
import { ForgeError } from '@shared/errors';
import type { Confinement, ExecScope } from '@shared/workers/exec';
import { openRepository } from '../repository/repository';
import { skillCopiesOf } from '../skills/copies';
import { inTurn } from '../turns';
import { requireWorktree } from '../worktree/record';
import { findCredentials, homeOf } from './credentials';
import { makeOwnFolders, type OwnFolders } from './folders';
import { isolate, type Isolated } from './isolation';
import { isWithin, realPath, realPaths } from './paths';
import { findGuarded, type Guarded, hideFromGit, judgeOf, withNpmSettingsShown } from './project-files';

/** The file system as one command is to see it, in real paths. What is not named is readable, and not writable. */
export interface Layout extends Guarded {
  own: OwnFolders;
  /** The worktree or, in place, the project's folder. */
  workspace: string;
  gitFolder: string;
  checkout: string;
  dataFolder: string;
  home: string;
  credentials: string[];
  writable: string[];
  /** Parts of the data folder that hold the program itself, or a task's skills. */
  readable?: string[];
  isolated?: Isolated;
}

/** Why no approval lets a command write at this real path; null where one can. */
export function refusalToLift(layout: Layout, target: string): string | null {
  const { workspace, dataFolder, home, credentials, gitFolder, hidden, frozen } = layout;
  const overlaps = (file: string): boolean => isWithin(file, target) || isWithin(target, file);
  if ([...hidden, ...frozen].some((file) => isWithin(file, target))) return 'is protected';
  if (isWithin(workspace, target)) return null;
  if (overlaps(dataFolder)) return "holds or lies in ForgePilot's data folder";
  if (isWithin(target, home) || credentials.some(overlaps)) return 'holds or lies in a place for credentials';
  if (overlaps(gitFolder)) return "holds or lies in the repository's git directory";
  return ['/dev', '/proc', '/sys', '/run'].some(overlaps) ? 'belongs to the system' : null;
}

async function checkLift(layout: Layout, given: string): Promise<string> {
  const real = path.isAbsolute(given) ? await realPath(given) : null;
  // The user has agreed to the path as it is written.
  const misnamed = real !== path.resolve(given) && `leads to ${real}`;
  const cause = real ? misnamed || refusalToLift(layout, real) : 'is not the absolute path of something that exists';
  if (real && !cause) return real;
  throw new ForgeError('COMMAND_NOT_ALLOWED', `Writing cannot be allowed at ${given}, which ${cause}.`, {
    detail: 'Name the one existing file or folder that the command needs, or go on without it.',
  });
}

export async function layOut(scope: ExecScope, sandbox: Confinement): Promise<Layout> {
  const { path: worktree, root, inPlace } = requireWorktree(scope);
  const { isolation } = sandbox;
  const repository = await openRepository(scope);
  const judge = judgeOf(sandbox, repository.prefix);
  const workspace = inPlace ? scope.projectPath : worktree;
  const [inCheckout, inWorktree, credentials, own] = await Promise.all([
    findGuarded(repository.top, judge),
    inPlace
      ? { hidden: [], frozen: [] }
      : findGuarded(worktree, judge).then((found) => withNpmSettingsShown(found, root, sandbox)),
    findCredentials(scope.env),
    makeOwnFolders(scope),
  ]);
  // Only the command's own git is the worse for a failure.
  await inTurn(scope, () => hideFromGit(scope, repository, worktree, inWorktree.hidden)).catch(() => {});
  const gitFolder = (await realPath(repository.commonDir)) ?? repository.commonDir;
  const gitEntries = [gitFolder, path.join(workspace, '.git')];
  const layout: Layout = {
    own,
    workspace,
    gitFolder,
    checkout: repository.top,
    dataFolder: sandbox.dataFolder,
    home: (await realPath(homeOf(scope.env))) ?? '/',
    credentials: [...credentials, ...(await realPaths(sandbox.closed ?? []))],
    hidden: await realPaths([...inCheckout.hidden, ...inWorktree.hidden]),
    frozen: await realPaths([...inCheckout.frozen, ...inWorktree.frozen, ...gitEntries]),
    writable: [own.cache, own.temporary, own.ports, ...(sandbox.readOnly ? [] : [workspace])],
    readable: [
      ...(sandbox.readable ?? []),
      ...(await realPaths([skillCopiesOf(scope), isolation?.ownHome ?? []].flat())),
    ],
    isolated: isolation && (await isolate(isolation, scope.env, sandbox.dataFolder)),
  };
  layout.writable.push(...(await Promise.all(sandbox.liftedWrites.map((given) => checkLift(layout, given)))));
  return layout;
}
