import fs from 'node:fs/promises';
import path from 'node:path';
import { Git } from '@shared/node/git';
import type { ExecScope } from '@shared/workers/exec';
import { statOf } from '../files/entry';
import { makePrivateFolder } from '../files/task-folder';

/** Under `src`, these names are more likely source. */
const outputFolders = ['dist', 'build', 'out', 'target', 'coverage'];
const toolFolders = [
  ...['.next', '.nuxt', '.turbo', '.gradle', '.cache'],
  ...['.tox', '.mypy_cache', '.pytest_cache', '.ruff_cache', '.hg', '.svn'],
];

/** A folder without git seldom has a `.gitignore`. One that it has can take any of these back with `!`. */
const excludeRules = [
  ...[...outputFolders, ...toolFolders].map((name) => `${name}/\n`),
  ...outputFolders.map((name) => `!**/src/**/${name}/\n`),
].join('');

/** Nobody else reads this store, so it holds each file's exact bytes. */
export const NO_CONVERSION = '* -text -eol -filter -ident -working-tree-encoding\n';

/** The git directory, in the data folder, of a project that has none. Several tasks may ask for it at once. */
export async function ensurePrivateGit(scope: ExecScope): Promise<string> {
  const gitDir = path.join(scope.folders.project, 'git');
  if (await statOf(gitDir)) return gitDir;

  const draft = await fs.mkdtemp(path.join(await makePrivateFolder(scope.folders.project), 'git-'));
  try {
    await Git.in(draft, scope.env).run(['init', '--bare']);
    const info = await makePrivateFolder(draft, 'info');
    await fs.writeFile(path.join(info, 'exclude'), excludeRules);
    await fs.writeFile(path.join(info, 'attributes'), NO_CONVERSION);
    await fs.rename(draft, gitDir);
  } catch (error) {
    await fs.rm(draft, { recursive: true, force: true });
    if (!(await statOf(gitDir))) throw error;
  }
  return gitDir;
}
