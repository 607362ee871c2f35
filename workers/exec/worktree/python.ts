import fs from 'node:fs/promises';
import path from 'node:path';
import { toErrorData } from '@shared/errors';
import type { ExecScope, Worktree } from '@shared/workers/exec';
import { isBinary, readEntry, statOf, unlessMissing } from '../files/entry';
import type { Repository } from '../repository/repository';
import { isWithin } from '../sandbox/paths';
import { findManagedEnvironment } from './managed-environment';

const environmentNames = ['.venv', 'venv'];
const projectFiles = ['pyproject.toml', 'setup.py', 'setup.cfg'];
const programsFolder = process.platform === 'win32' ? 'Scripts' : 'bin';

/** A folder of the user's, and the one that stands for it in the worktree. */
type Move = [from: string, to: string];

interface Filter {
  names: RegExp;
  onlyIfRedirected?: boolean;
}

/** The files through which an editable install names its source. Other `.pth` files need the user's packages, and run with them. */
const namesSource: Filter = { names: /\.pth$|^_+editable.*\.py$/, onlyIfRedirected: true };
/** Written at install time by setuptools-scm and its kin, ignored by git, and imported by the package itself. */
const versionFiles = ['_version.py', 'version.py', '__version__.py'];
/** Python reads these files in order of name, and the worktree's source must come before the user's. */
const LAST_PTH_FILE = '~forgepilot.pth';

async function findEnvironment(root: string): Promise<string | undefined> {
  for (const name of environmentNames) if (await statOf(path.join(root, name, 'pyvenv.cfg'))) return name;
  return undefined;
}

async function findPackageFolders(environment: string): Promise<string[]> {
  if (process.platform === 'win32') return [path.join('Lib', 'site-packages')];
  const versions = (await unlessMissing(fs.readdir(path.join(environment, 'lib')))) ?? [];
  return versions.filter((name) => /^(python|pypy)/.test(name)).map((name) => path.join('lib', name, 'site-packages'));
}

/** Copies files and links, with the paths in scripts leading into the worktree. */
async function copyRedirected(source: string, copy: string, moves: Move[], wanted: Filter): Promise<void> {
  const inBytes = moves.map((move) => move.map((folder) => Buffer.from(folder).toString('latin1')) as Move);
  await fs.mkdir(copy, { recursive: true });
  for (const name of (await fs.readdir(source)).filter((name) => wanted.names.test(name))) {
    const entry = await readEntry(path.join(source, name));
    if (wanted.onlyIfRedirected && !moves.some(([from]) => entry?.bytes.includes(from))) continue;
    if (entry?.kind === 'link') await fs.symlink(entry.bytes, path.join(copy, name));
    if (entry?.kind !== 'file') continue;
    const content = isBinary(entry.bytes) ? entry.bytes : inBytes.reduce(redirect, entry.bytes.toString('latin1'));
    await fs.writeFile(path.join(copy, name), content, { encoding: 'latin1', mode: entry.mode });
  }
}

function redirect(script: string, [from, to]: Move): string {
  // A sibling folder may merely begin with the same name.
  const [start = '', ...rests] = script.split(from);
  const redirected = start + rests.map((rest) => (/^[\w.-]/.test(rest) ? from : to) + rest).join('');
  // A #! line cannot hold a space, which the data folder has on macOS. Commands find this environment first anyway.
  return script.startsWith(`#!${from}`) ? redirected.replace(/^.*/, '#!/usr/bin/env python') : redirected;
}

/**
 * Gives the worktree a thin environment of its own that reads the packages of the user's. Editable installs lead into
 * the worktree, and what a task installs stays there. Returns warnings.
 */
export async function mirrorPythonEnvironment(
  { projectPath, isGuest, env }: ExecScope,
  { top }: Repository,
  worktree: Worktree,
): Promise<string[]> {
  const name = await findEnvironment(projectPath);
  const managed = name || isGuest ? undefined : await findManagedEnvironment(projectPath, env);
  const source = name ? path.join(projectPath, name) : managed;
  const mirror = path.join(worktree.root, name ?? '.venv');
  if (!source || (await statOf(mirror))) return [];
  const moves: Move[] = [[top, worktree.path]];
  if (managed) moves.push([managed, mirror]);
  const copy = async (folder: string, wanted: Filter = { names: /./ }): Promise<void> => {
    const from = path.join(source, folder);
    if (isGuest && !isWithin(top, await fs.realpath(from))) throw new Error('a link leads out of the repository');
    await copyRedirected(from, path.join(mirror, folder), moves, wanted);
  };
  try {
    await copy(programsFolder);
    for (const packages of await findPackageFolders(source)) {
      await copy(packages, namesSource);
      const usersPackages = JSON.stringify(path.join(source, packages));
      await fs.writeFile(
        path.join(mirror, packages, LAST_PTH_FILE),
        `import site; site.addsitedir(${usersPackages})\n`,
      );
    }
    await fs.writeFile(path.join(mirror, '.gitignore'), '*\n');
    await copy('.', { names: /^pyvenv\.cfg$/ });
    return [];
  } catch (error) {
    return [
      `The Python environment ${name ?? source} cannot be used, so checks may fail: ${toErrorData(error).message}`,
    ];
  }
}

/** Copies the generated version files of the packages among `files`. Returns their paths, which start at the top. */
export async function copyVersionFiles({ top }: Repository, worktree: Worktree, files: string[]): Promise<string[]> {
  const packages = files
    .filter((file) => path.posix.basename(file) === '__init__.py')
    .map((file) => path.posix.dirname(file));
  const copied: string[] = [];
  for (const file of packages.flatMap((folder) => versionFiles.map((name) => path.posix.join(folder, name)))) {
    const [source, copy] = [path.join(top, file), path.join(worktree.path, file)];
    if (!(await statOf(source))?.isFile() || (await statOf(copy)) || !(await statOf(path.dirname(copy)))) continue;
    await fs.copyFile(source, copy);
    copied.push(file);
  }
  return copied;
}

/** The folders that commands search first: for programs, and for modules ahead of an editable install elsewhere. */
export async function findPythonPaths(
  root: string,
): Promise<{ environment?: string; programs: string[]; modules: string[] }> {
  const has = async (...parts: string[]): Promise<boolean> => (await statOf(path.join(root, ...parts))) !== null;
  const isPackaged = (await Promise.all(projectFiles.map((file) => has(file)))).includes(true);
  const hasSourceFolder = isPackaged && (await has('src')) && !(await has('src', '__init__.py'));
  const modules = isPackaged ? [hasSourceFolder ? path.join(root, 'src') : root] : [];
  const name = await findEnvironment(root);
  if (!name) return { programs: [], modules };
  return { environment: path.join(root, name), programs: [path.join(root, name, programsFolder)], modules };
}
