import fs from 'node:fs/promises';
import path from 'node:path';
import { isSensitivePath } from '@shared/domain/sensitive-files';
import { ForgeError } from '@shared/errors';
import type { Git } from '@shared/node/git';
import type { ExecScope } from '@shared/workers/exec';
import { statOf, temporaryNames } from '../files/entry';
import { withScratchFolder } from '../files/task-folder';
import type { Repository } from './repository';
import { nulTerminated } from './trees';

/** Never source, whatever the ignore rules say. */
export const dependencyFolders = ['node_modules', '.venv', 'venv', '__pycache__'];

const MEGABYTE = 1024 * 1024;
/** An untracked file above this is data, and would swell the user's repository. */
export const MAX_UNTRACKED_FILE_MB = 50;
/** Beyond these, the folder is more likely a home or a download folder than a project. */
const MAX_NEW_FILES = 50_000;
const MAX_NEW_MB = 1024;

export const untrackedQuery = [
  ...['ls-files', '-z', '--others', '--exclude-standard'],
  ...[...dependencyFolders, ...Object.values(temporaryNames)].map((name) => `--exclude=${name}`),
];

interface CaptureOptions {
  git: Git;
  /** The index to start from. Its timestamps spare git from reading unchanged files. */
  seed: string;
  /** Whether the index is ours, and is replaced with the updated one. */
  updatesSeed: boolean;
  /** The folders to look at, from the top. Null spares the search for untracked files. */
  within: { tracked: string; untracked: string | null };
  /** Chooses the paths to add, given the untracked ones. A nested repository ends in `/`. */
  admit(untracked: string[]): Promise<string[]>;
}

function tooLarge(what: string): ForgeError {
  return new ForgeError('SNAPSHOT_FAILED', `The project has more than ${what} that git does not track.`, {
    detail: 'List data and generated folders in a .gitignore file, or open a smaller folder.',
    recoverable: true,
  });
}

/** The files and links among the paths, with their sizes. Refuses more than one snapshot should take in. */
export async function measureNewFiles(
  top: string,
  paths: string[],
  maxFileMb = Infinity,
): Promise<{ taken: string[]; oversized: string[] }> {
  if (paths.length > MAX_NEW_FILES) throw tooLarge(`${MAX_NEW_FILES} files`);
  const taken: string[] = [];
  const oversized: string[] = [];
  let totalBytes = 0;
  for (const file of paths) {
    const stats = await statOf(path.join(top, file));
    if (!stats?.isFile() && !stats?.isSymbolicLink()) continue;
    if (stats.size > maxFileMb * MEGABYTE) oversized.push(file);
    else if ((totalBytes += stats.size) > MAX_NEW_MB * MEGABYTE) throw tooLarge(`${MAX_NEW_MB} MB of files`);
    else taken.push(file);
  }
  return { taken, oversized };
}

/** Git rereads the files that are as new as the index. A copy with a later date would hide their changes. */
export async function copyIndex(source: string, copy: string): Promise<void> {
  const stats = await statOf(source);
  if (!stats) return;
  await fs.copyFile(source, copy);
  const seconds = Math.floor(stats.mtimeMs / 1000);
  await fs.utimes(copy, seconds, seconds);
}

/** Stores the files on disk as a tree. It works on a copy of the index, so a crash leaves no lock behind. */
export function captureTree(scope: ExecScope, options: CaptureOptions): Promise<string> {
  return withScratchFolder(scope, async (scratch) => {
    const index = path.join(scratch, 'index');
    await copyIndex(options.seed, index);
    const git = options.git.withVariables({ GIT_INDEX_FILE: index });
    const { tracked, untracked } = options.within;
    const [statuses, others] = await Promise.all([
      git.list(['diff-files', '-z', '--name-status', '--ignore-submodules=all', '--', tracked || '.']),
      untracked === null ? [] : git.list([...untrackedQuery, '--', untracked || '.']),
    ]);
    const touched = statuses.filter((_, field) => field % 2 === 1);
    const deleted = new Set(touched.filter((_, row) => statuses[row * 2] === 'D'));
    const present = [...touched.filter((file) => !deleted.has(file)), ...(await options.admit(others))];

    const update = async (flags: string[], paths: string[]): Promise<void> => {
      if (paths.length === 0) return;
      await git.run(['update-index', '--verbose', ...flags, '-z', '--stdin'], { input: nulTerminated(paths) });
    };
    await update(['--force-remove'], [...deleted]);
    await update(['--add', '--remove', '--replace'], present);
    const tree = await git.text(['write-tree', '--missing-ok']);
    if (options.updatesSeed) await fs.rename(index, options.seed);
    return tree;
  });
}

export interface UserWork {
  tree: string;
  /** Untracked paths that are not in the tree: nested repositories, and files that are too large. */
  leftOut: string[];
}

/** The user's files as they are now. `tracked` widens the look at tracked files from the project to its repository. */
export async function captureUserWork(scope: ExecScope, repository: Repository, tracked: string): Promise<UserWork> {
  let leftOut: string[] = [];
  const tree = await captureTree(scope, {
    git: repository.git,
    seed: path.join(repository.gitDir, 'index'),
    updatesSeed: false,
    within: { tracked, untracked: repository.prefix },
    async admit(untracked) {
      const harmless = untracked.filter((file) => !isSensitivePath(file));
      const { taken, oversized } = await measureNewFiles(repository.top, harmless, MAX_UNTRACKED_FILE_MB);
      leftOut = [...harmless.filter((file) => file.endsWith('/')), ...oversized];
      return taken;
    },
  });
  return { tree, leftOut };
}
