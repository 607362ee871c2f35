import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { resolveWorkspacePath } from '@shared/node/workspace-path';
import type { IndexerScope } from '@shared/workers/indexer';
import { ancestorsOf, repositoryTop } from './ancestors';
import { runRipgrep } from './ripgrep';

/** Left out even where no ignore file names them. Names that are also used for source count at the root only. */
export const dependencyFolders = [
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
  /** Relative to the root, with `/`. */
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

function pathsIn(output: string): string[] {
  const records = output.split('\0').slice(0, -1);
  return records.map((record) => record.slice('./'.length));
}

/** The project's files for which ripgrep, given `selection`, prints a path, in no order. */
export async function selectFiles(scope: IndexerScope, selection: string[]): Promise<FileList> {
  const args = [...walkArguments, ...(await ignoreArguments(scope)), ...selection, '--', '.'];
  const { output, complete } = await runRipgrep(scope, args);
  return { paths: pathsIn(output), complete };
}

export async function listFiles(scope: IndexerScope): Promise<FileList> {
  const { paths, complete } = await selectFiles(scope, ['--files']);
  return { paths: paths.sort(), complete };
}

/** The links at the root, and what is directly in those that lead to a folder of the project. */
async function linkedAtRoot(root: string): Promise<string[]> {
  const links = (await readdir(root, { withFileTypes: true })).filter((entry) => entry.isSymbolicLink());
  const lists = links.map(({ name }) =>
    resolveWorkspacePath(root, name)
      .then(({ absolute }) => readdir(absolute))
      .then((names) => names.map((inner) => `${name}/${inner}`))
      .catch(() => [name]),
  );
  return (await Promise.all(lists)).flat();
}

/** Ignored files too: secrets usually are, and a repository must not hide its configuration. Nearest the root first. */
export async function listEveryFile(scope: IndexerScope): Promise<FileList> {
  const { output, complete } = await runRipgrep(scope, [...walkArguments, '--no-ignore', '--files', '--', '.']);
  const byDepth: string[][] = [];
  for (const file of [...pathsIn(output).sort(), ...(await linkedAtRoot(scope.root))]) {
    (byDepth[file.split('/').length] ??= []).push(file);
  }
  return { paths: byDepth.flat(), complete };
}
