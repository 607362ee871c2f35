import { existsSync } from 'node:fs';
import path from 'node:path';
import type { ForgeError } from '@shared/errors';
import type { IndexerScope } from '@shared/workers/indexer';
import { ancestorsOf, repositoryTop } from './ancestors';
import { runRipgrep } from './ripgrep';

/** Left out even where no ignore file names them. Names that are also used for source count at the root only. */
const dependencyFolders = [
  'node_modules/',
  'bower_components/',
  '.pnpm-store/',
  '**/.yarn/{cache,releases,unplugged}/',
  '.venv/',
  '.tox/',
  '__pycache__/',
  'site-packages/',
  '.gradle/',
  '/venv/',
  '/vendor/',
];

const walkArguments = ['--hidden', '--iglob=!.git', ...dependencyFolders.map((folder) => `--glob=!${folder}`)];
const asPlainFolder = ['--no-ignore-parent', '--no-require-git'];

export interface FileList {
  /** Relative to the root, with `/`, and sorted. */
  paths: string[];
  /** False where the walk was ended by a limit. */
  complete: boolean;
}

/** Ignore files count from the top of the project's repository down, and never from above it. */
async function ignoreArguments(scope: IndexerScope): Promise<string[]> {
  const top = repositoryTop(scope.root);
  if (top === undefined) return asPlainFolder;
  if (top === scope.root) return ['--no-ignore-parent'];

  // ripgrep stops looking for .gitignore at the repository's top, but looks for its own ignore files beyond it.
  const hasStrayIgnoreFile = ancestorsOf(top).some((folder) =>
    ['.ignore', '.rgignore'].some((name) => existsSync(path.join(folder, name))),
  );
  const asSubfolder = hasStrayIgnoreFile ? ['--no-ignore-dot'] : [];
  // A repository that ignores all of the folder, as one for dotfiles in the home folder does, is not the project's.
  const { output } = await runRipgrep(scope, [...walkArguments, ...asSubfolder, '--files', '--', '.']);
  return output ? asSubfolder : asPlainFolder;
}

/** The project's files for which ripgrep, given `selection`, prints a path. */
export async function selectFiles(
  scope: IndexerScope,
  selection: string[],
  refusal?: (cause: string) => ForgeError,
): Promise<FileList> {
  const args = [...walkArguments, ...(await ignoreArguments(scope)), ...selection, '--', '.'];
  const { output, complete } = await runRipgrep(scope, args, refusal);
  const records = output.split('\0').slice(0, -1);
  return { paths: records.map((record) => record.slice('./'.length)).sort(), complete };
}

export function listFiles(scope: IndexerScope): Promise<FileList> {
  return selectFiles(scope, ['--files']);
}
