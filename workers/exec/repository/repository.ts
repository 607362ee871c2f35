import fs from 'node:fs/promises';
import path from 'node:path';
import { ForgeError } from '@shared/errors';
import { Git, gitFailure } from '@shared/node/git';
import type { ExecScope } from '@shared/workers/exec';
import { statOf } from '../files/entry';
import { taskRecord } from '../files/task-folder';
import { ensurePrivateGit } from './private-git';

export interface Location {
  /** The top of the user's checkout. Trees and git's paths start here. */
  top: string;
  /** From `top` to the project, ending in `/`, or empty. */
  prefix: string;
  gitDir: string;
  /** Differs from `gitDir` in a linked worktree. */
  commonDir: string;
}

export interface Repository extends Location {
  /** Runs at `top`, without the repository's own filters. */
  git: Git;
  /** Whether the git directory is ours, because the project has none. */
  isPrivate: boolean;
  /** What `git apply` wants before a tree's paths: it counts from the top even of a repository that ignores us. */
  patchPrefix: string;
}

/** A task stays with the store that holds its trees, even if the user runs `git init` meanwhile. */
const storeChoice = taskRecord<{ isPrivate: boolean }>('store.json');

export async function requireProjectFolder({ projectPath }: Pick<ExecScope, 'projectPath'>): Promise<void> {
  if ((await statOf(projectPath))?.isDirectory()) return;
  const detail = 'Put the folder back, or open it at its new place.';
  throw new ForgeError('PROJECT_NOT_FOUND', `The folder ${projectPath} is gone.`, { detail, recoverable: true });
}

export async function checkGit(scope: ExecScope): Promise<void> {
  await requireProjectFolder(scope);
  await Git.in(scope.projectPath, scope.env).checkVersion();
  await locateRepository(scope);
}

/** The repository around the project, or null. */
export async function locateRepository({
  projectPath,
  env,
}: Pick<ExecScope, 'projectPath' | 'env'>): Promise<Location | null> {
  const questions = ['--path-format=absolute', '--show-toplevel', '--show-prefix', '--git-dir', '--git-common-dir'];
  const answer = await Git.in(projectPath, env).run(['rev-parse', ...questions], { accepts: (code) => code > 0 });
  if (answer.exitCode !== 0) {
    // Git has no exit code of its own for this. The wrapper pins the language.
    if (answer.stderr.includes('not a git repository')) return null;
    throw gitFailure('rev-parse', answer.stderr);
  }
  const [top = '', prefix = '', gitDir = '', commonDir = ''] = answer.stdout.toString().split('\n');
  // `core.worktree` can name any other folder.
  const holdsProject = (await fs.realpath(path.join(top, prefix)).catch(() => null)) === projectPath;
  return holdsProject ? { top: path.resolve(top), prefix, gitDir, commonDir } : null;
}

async function ignoresProject({ top, prefix }: Location, scope: ExecScope): Promise<boolean> {
  if (!prefix) return false;
  const git = Git.in(top, scope.env);
  const lists = async (...which: string[]): Promise<boolean> =>
    (await git.run(['ls-files', '-z', ...which, '--', prefix])).stdout.length > 0;
  return !(await lists('--cached')) && !(await lists('--others', '--exclude-standard'));
}

export async function openRepository(scope: ExecScope): Promise<Repository> {
  await requireProjectFolder(scope);
  const [found, choice] = await Promise.all([locateRepository(scope), storeChoice.read(scope)]);
  if (found && !(choice?.isPrivate ?? (await ignoresProject(found, scope)))) {
    const git = Git.in(found.top, scope.env).withVariables({ GIT_DIR: found.gitDir }).withWorkTree(found.top);
    return { ...found, git: await git.withoutRepositoryFilters(), isPrivate: false, patchPrefix: '' };
  }
  const [top, gitDir] = [scope.projectPath, await ensurePrivateGit(scope)];
  const git = Git.in(top, scope.env).withVariables({ GIT_DIR: gitDir }).withWorkTree(top);
  return { top, prefix: '', gitDir, commonDir: gitDir, git, isPrivate: true, patchPrefix: found?.prefix ?? '' };
}

/** Null before the first commit. */
export async function findHead({ git }: Repository): Promise<{ commit: string; tree: string } | null> {
  const [commit, tree] = (await git.text(['rev-parse', '--revs-only', 'HEAD^{commit}', 'HEAD^{tree}'])).split('\n');
  return commit && tree ? { commit, tree } : null;
}

/** In whichever hash the repository uses. */
export function emptyTree({ git }: Repository): Promise<string> {
  // Git for Windows knows this name too, and cannot open the one that Node has for it.
  return git.text(['hash-object', '-w', '-t', 'tree', '--no-filters', '--', '/dev/null']);
}

/** Keeps the trees from `git gc`. Each has a ref of its own, because a check's result refers to the tree it ran on. */
export async function pinTrees(scope: ExecScope, { git, isPrivate }: Repository, trees: string[]): Promise<void> {
  if (!(await storeChoice.read(scope))) await storeChoice.write(scope, { isPrivate });
  const updates = [...new Set(trees)].map((tree) => `update refs/forgepilot/${scope.taskId}/${tree} ${tree}\n`);
  await git.run(['update-ref', '--stdin'], { input: `start\n${updates.join('')}commit\n` });
}
