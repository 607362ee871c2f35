import { lstat, readFile, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import type { Caller } from '@shared/domain/caller';
import type { Tenant } from '@shared/domain/tenant';
import { ForgeError } from '@shared/errors';
import { installRoot } from '@shared/node/installation';
import { holds, overlap } from '../paths';
import { findFolder } from '../projects/folders';
import type { Services } from '../services';

type WithTenants = Pick<Services, 'tenants' | 'dataFolder'>;

/** Git's files that name a folder hold a line or two. */
const MAX_POINTER_BYTES = 16 * 1024;
/** Enough for the settings of thousands of branches. */
const MAX_SETTINGS_BYTES = 1024 * 1024;
/** The projects that ForgePilot makes itself, in these parts of the data folder. */
const ownProjects = ['demo', 'evaluations'];

/** Only a folder of this name is closed to edits. Writing git's own files is as good as running a command. */
const isGitsOwn = (real: string): boolean => real.split(path.sep).some((name) => name.toLowerCase() === '.git');

/** With links followed as far as it exists, so that a refusal does not tell what exists. */
async function resolved(given: string): Promise<string> {
  const parent = path.dirname(given);
  return realpath(given).catch(async () =>
    parent === given ? given : path.join(await resolved(parent), path.basename(given)),
  );
}

function foldersUpFrom(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/** Null for a file that is too large to be judged. */
async function readPointer(file: string, maxBytes = MAX_POINTER_BYTES): Promise<string | null> {
  const stats = await stat(file).catch(() => null);
  if (!stats?.isFile()) return '';
  return stats.size > maxBytes ? null : (await readFile(file, 'utf8')).replace(/[\r\n]+$/, '');
}

/** Not `path.resolve`, which would drop a link that comes before "..". */
const from = (folder: string, named: string): string => (path.isAbsolute(named) ? named : folder + path.sep + named);

/**
 * An included or linked file can lie among the project's own, which the tenant edits. And an include under a condition
 * can name filters in a task's worktree alone, which are not seen when the checkout's are turned off.
 */
async function requireOwnSettings(file: string): Promise<void> {
  const text = isGitsOwn(await resolved(file)) ? await readPointer(file, MAX_SETTINGS_BYTES) : null;
  if (text !== null && !/\[include(if)?[\s\].]/i.test(text)) return;
  throw new ForgeError('PATH_OUTSIDE_WORKSPACE', `${path.normalize(file)} takes git settings from another file.`, {
    detail: "A tenant's repository must keep its settings in that one file, of at most 1 MB, with no include.",
  });
}

async function keepsInside(marker: string, isInside: (real: string) => boolean): Promise<boolean> {
  const pointer = await readPointer(marker);
  if (pointer === null) return false;
  const gitDir = pointer ? from(path.dirname(marker), pointer.replace(/^gitdir: /, '')) : marker;
  const shared = await readPointer(from(gitDir, 'commondir'));
  if (shared === null) return false;
  const objects = from(from(gitDir, shared), 'objects');
  // Alternates can be quoted and can have their own, so a repository that borrows objects is not followed any further.
  if ((await readPointer(from(objects, 'info/alternates'))) !== '') return false;
  const gitFolders = await Promise.all([gitDir, from(gitDir, shared), objects].map(resolved));
  if (!isInside(path.dirname(marker)) || !gitFolders.every((folder) => isInside(folder) && isGitsOwn(folder)))
    return false;
  await requireOwnSettings(from(from(gitDir, shared), 'config'));
  await requireOwnSettings(from(gitDir, 'config.worktree'));
  return true;
}

/** Every `.git` above counts, and not the nearest alone, because git passes over one that is broken. */
async function repositoryKeepsInside(folder: string, isInside: (real: string) => boolean): Promise<boolean> {
  if (isGitsOwn(folder)) return false;
  for (const above of foldersUpFrom(folder)) {
    const marker = path.join(above, '.git');
    if ((await lstat(marker).catch(() => null)) && !(await keepsInside(marker, isInside))) return false;
  }
  return true;
}

function strayRepository(folder: string): ForgeError {
  return new ForgeError('PATH_OUTSIDE_WORKSPACE', `${folder} belongs to a repository that reaches outside the roots.`, {
    detail: 'Use a whole clone of its own, which lies in no other repository.',
  });
}

export function rootsOf({ tenants }: WithTenants, { identity }: Caller): string[] {
  return tenants.find(identity.tenant)?.roots ?? [];
}

export async function liesIn(roots: string[], given: string): Promise<boolean> {
  if (!path.isAbsolute(given) || given.includes('\0')) return false;
  const real = await resolved(given);
  return roots.some((root) => holds(root, real));
}

export async function requireFolderIn(roots: string[], given: string): Promise<void> {
  if (await liesIn(roots, given)) return;
  // "~" is the server's home, which no root holds.
  if (!path.isAbsolute(given) && !given.startsWith('~')) {
    throw new ForgeError('INVALID_INPUT', `"${given}" is not a full path.`, {
      detail: 'Give the whole path of a folder in your roots.',
      context: { roots },
    });
  }
  throw new ForgeError('PATH_OUTSIDE_WORKSPACE', `${given} is outside your tenant's roots.`, {
    detail: 'The owner of the server sets them with "forgepilot tenants roots".',
    context: { roots },
  });
}

/** For a folder in which git will run. */
export async function requireRepositoryIn(roots: string[], given: string): Promise<void> {
  await requireFolderIn(roots, given);
  const isInside = (real: string): boolean => roots.some((root) => holds(root, real));
  if (!(await repositoryKeepsInside(await resolved(given), isInside))) throw strayRepository(given);
}

/** For a project of the caller's tenant. Its roots may have changed since it was opened, or its folder become a link. */
export async function requireProjectInRoots(services: WithTenants, caller: Caller, folder: string): Promise<void> {
  if (caller.tokenId === undefined) return;
  const isOurs = ownProjects.some((part) => holds(path.join(services.dataFolder, part), folder));
  await requireRepositoryIn(isOurs ? [folder] : rootsOf(services, caller), folder);
}

/** The real path of a folder that can become a root. */
export async function checkedRoot(dataFolder: string, given: string): Promise<string> {
  const root = await findFolder(given);
  const [home, installation] = await Promise.all([resolved(homedir()), resolved(installRoot)]);
  if (overlap(root, dataFolder) || overlap(root, installation) || holds(root, home)) {
    throw new ForgeError('INVALID_INPUT', `${root} would open the server's own files to the tenant.`, {
      detail: 'A root must not hold the home folder, nor overlap with ForgePilot or its data folder.',
    });
  }
  if (!(await repositoryKeepsInside(root, (real) => holds(root, real)))) throw strayRepository(root);
  return root;
}

export function requireApart({ name, roots }: Tenant, all: Tenant[]): void {
  for (const root of roots) {
    const other = all.find((tenant) => tenant.name !== name && tenant.roots.some((theirs) => overlap(root, theirs)));
    if (!other) continue;
    throw new ForgeError('INVALID_INPUT', `${root} overlaps with a root of the tenant ${other.name}.`, {
      detail: 'Give each tenant folders of its own.',
    });
  }
}
