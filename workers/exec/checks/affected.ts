import { posix } from 'node:path';
import type { Command } from '@shared/domain/command-line';
import { parse } from 'smol-toml';
import { foldersAbove } from '../files/entry';
import { type Invocation, invocationOf, isPlainWord, readPackage } from './runners';
import type { TreeFiles } from './tree-files';

/** With more, running them first saves little. */
const MAX_AFFECTED = 20;

/** The folders that hold a `marker` and own one of `paths`. None, where that is all of them. */
function affectedFolders(files: TreeFiles, marker: RegExp, paths: string[]): string[] {
  const all = new Set(files.paths.filter((path) => marker.test(path)).map((path) => posix.dirname(path)));
  all.delete('.');
  const owners = paths.flatMap((path) => {
    const above = foldersAbove(path).filter((folder) => all.has(folder));
    return above.sort((one, other) => other.length - one.length).slice(0, 1);
  });
  const affected = [...new Set(owners)].sort();
  return affected.length < all.size && affected.length <= MAX_AFFECTED && affected.every(isPlainWord) ? affected : [];
}

function replacing({ program, args }: Command, word: string, others: string[]): Command | null {
  return args.includes(word) ? { program, args: args.flatMap((arg) => (arg === word ? others : arg)) } : null;
}

const everyWorkspace = ['--workspaces', '-ws', '--ws', '-r', '--recursive'];
const harmlessOptions = ['--if-present', '--stream', '--parallel', '-A', '--all', '-p'];

/** Only where the check runs the same script in every package, so that the narrower command runs nothing else. */
async function inWorkspaces(
  files: TreeFiles,
  [program = '', ...words]: string[],
  folders: string[],
): Promise<Command | null> {
  const isForEach = words.some((word) => everyWorkspace.includes(word)) || words[0] === 'workspaces';
  const ours = [...everyWorkspace, ...harmlessOptions, 'workspaces', 'foreach', 'run'];
  const [script, ...others] = words.filter((word) => !ours.includes(word));
  if (!isForEach || script === undefined || others.length > 0 || !isPlainWord(script)) return null;
  // Without `run`, a word such as `audit` is the package manager's own command.
  if (script !== 'test' && !words.includes('run') && !script.includes(':')) return null;
  if (program === 'npm')
    return { program, args: ['run', script, '--if-present', ...folders.map((folder) => `--workspace=${folder}`)] };
  if (program === 'pnpm') return { program, args: [...folders.map((folder) => `--filter=./${folder}`), 'run', script] };
  const { name } =
    program === 'yarn' && folders.length === 1 ? await readPackage(files, `${folders[0]}/package.json`) : {};
  return typeof name === 'string' && isPlainWord(name) ? { program, args: ['workspace', name, 'run', script] } : null;
}

async function crateNames(files: TreeFiles, folders: string[]): Promise<string[]> {
  const nameIn = (manifest: string): unknown => (parse(manifest).package as { name?: unknown } | undefined)?.name;
  const names = await Promise.all(
    folders.map((folder) =>
      files
        .read(`${folder}/Cargo.toml`)
        .then(nameIn)
        .catch(() => null),
    ),
  );
  return names.filter((name) => typeof name === 'string').filter(isPlainWord);
}

const markers: Partial<Record<string, RegExp>> = {
  go: /_test\.go$/,
  cargo: /\/Cargo\.toml$/,
  maven: /\/pom\.xml$/,
  gradle: /\/build\.gradle(?:\.kts)?$/,
};

/** `./...` leaves these out, and their tests may fail on purpose. */
const skippedByGo = /(?:^|\/)(?:[_.]|(?:testdata|vendor)(?:\/|$))/;

async function narrowed(
  files: TreeFiles,
  check: Command,
  invocation: Invocation,
  folders: string[],
): Promise<Command | null> {
  switch (invocation.runner) {
    case 'go':
      if (folders.some((folder) => skippedByGo.test(folder))) return null;
      return replacing(
        check,
        './...',
        folders.map((folder) => `./${folder}`),
      );
    case 'cargo': {
      const names = await crateNames(files, folders);
      return names.length > 0
        ? replacing(
            check,
            '--workspace',
            names.map((name) => `--package=${name}`),
          )
        : null;
    }
    case 'maven':
      if (invocation.words.some((word) => /^(?:-pl|--projects)/.test(word))) return null;
      return invocation.adding(['--projects', folders.join(','), '--also-make']);
    case 'gradle':
      // In `build -x test` the word names what must not run.
      if (invocation.words.some((word) => /^(?:-x|--exclude-task|--tests)/.test(word))) return null;
      return replacing(
        check,
        'test',
        folders.map((folder) => `:${folder.replaceAll('/', ':')}:test`),
      );
    case 'vitest':
    case 'jest':
    case 'bun':
      return invocation.namesFiles ? null : invocation.adding(folders.map((folder) => `${folder}/`));
    default:
      return inWorkspaces(files, invocation.words, folders);
  }
}

export async function narrowToAffected(files: TreeFiles, check: Command, paths: string[]): Promise<Command | null> {
  const invocation = await invocationOf(files, check);
  const folders = affectedFolders(files, markers[invocation?.runner ?? ''] ?? /\/package\.json$/, paths);
  return invocation && folders.length > 0 ? narrowed(files, check, invocation, folders) : null;
}
