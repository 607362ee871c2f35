import fs from 'node:fs/promises';
import path from 'node:path';
import type { GitHead } from '@shared/domain/git';
import { ForgeError } from '@shared/errors';
import { Git } from '@shared/node/git';
import type { GitScope } from '@shared/workers/exec-git';
import { statOf, unlessMissing } from '../files/entry';
import { locateRepository, type Location, type Repository, requireProjectFolder } from '../repository/repository';

export const orNo = { accepts: (exitCode: number): boolean => exitCode === 1 };
export const noHead: GitHead = { state: 'none', branch: null, commit: null, operation: null };

/** The first match wins: a rebase that stops at a merge has a MERGE_HEAD too. */
const operationMarks: [file: string, operation: GitHead['operation']][] = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply/applying', 'am'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
  ['BISECT_LOG', 'bisect'],
];

export function refusal(reason: string, message: string, detail = ''): ForgeError {
  return new ForgeError('GIT_OPERATION_FAILED', message, { detail, recoverable: true, context: { reason } });
}

async function isIgnored({ top, prefix }: Location, { env }: GitScope): Promise<boolean> {
  if (!prefix) return false;
  // The command takes plain paths, and refuses to be told so.
  const git = Git.in(top, env).withVariables({ GIT_LITERAL_PATHSPECS: '0' });
  return (await git.run(['check-ignore', '--quiet', '--', `./${prefix.slice(0, -1)}`], orNo)).exitCode === 0;
}

/** Its `git` still has the repository's filters, so it is only for commands that read no file of the project. */
async function locate(scope: GitScope): Promise<Repository | null> {
  await requireProjectFolder(scope);
  const found = await locateRepository(scope);
  if (!found || (await isIgnored(found, scope))) return null;
  const git = Git.in(found.top, scope.env).withVariables({ GIT_DIR: found.gitDir }).withWorkTree(found.top);
  return { ...found, git, isPrivate: false, patchPrefix: '' };
}

export async function findCheckout(scope: GitScope): Promise<Repository | null> {
  const found = await locate(scope);
  return found && !scope.runsFilters ? { ...found, git: await found.git.withoutRepositoryFilters() } : found;
}

export async function openCheckout(scope: GitScope): Promise<Repository> {
  const found = await findCheckout(scope);
  if (found) return found;
  throw refusal('noRepository', `${scope.projectPath} is not in a git repository.`, 'Create one with "git init".');
}

/** The full id of the commit that a name stands for. */
export async function findCommit({ git }: Repository, revision: string): Promise<string | null> {
  const query = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`];
  const id = await git.text(query, { accepts: (exitCode) => exitCode > 0 });
  return /^[\da-f]+$/.test(id) ? id : null;
}

export async function requireCommit(repository: Repository, revision: string): Promise<string> {
  const id = await findCommit(repository, revision);
  if (id) return id;
  throw new ForgeError('INVALID_INPUT', `There is no branch, tag or commit named "${revision}".`, {
    detail: 'Check the spelling, or fetch first.',
  });
}

async function findOperation(gitDir: string): Promise<GitHead['operation']> {
  const marks = await Promise.all(operationMarks.map(([file]) => statOf(path.join(gitDir, file))));
  return operationMarks[marks.findIndex(Boolean)]?.[1] ?? null;
}

async function rebasedRef(gitDir: string): Promise<string> {
  const read = (folder: string): Promise<string | null> =>
    unlessMissing(fs.readFile(path.join(gitDir, folder, 'head-name'), 'utf8'));
  return ((await read('rebase-merge')) ?? (await read('rebase-apply')) ?? '').trim();
}

export async function readHead(repository: Repository): Promise<GitHead> {
  const { git, gitDir } = repository;
  const [ref, commit, operation] = await Promise.all([
    git.text(['symbolic-ref', '--quiet', 'HEAD'], orNo),
    findCommit(repository, 'HEAD'),
    findOperation(gitDir),
  ]);
  const named = ref || (operation === 'rebase' ? await rebasedRef(gitDir) : '');
  const branch = /^refs\/heads\/(.+)/.exec(named)?.[1] ?? null;
  return { state: !commit ? 'unborn' : ref ? 'branch' : 'detached', branch, commit, operation };
}

export async function describeHead(scope: GitScope): Promise<GitHead> {
  const found = await locate(scope);
  return found ? readHead(found) : noHead;
}

/** What lies outside the project begins with `../`. */
export function fromProject({ prefix }: Repository, file: string): string {
  return file.startsWith(prefix) ? file.slice(prefix.length) : path.posix.relative(`/${prefix}`, `/${file}`);
}

/** The path from the top of the repository. */
export function fromTop({ prefix }: Repository, file: string): string {
  const normal = path.posix.normalize(file);
  if (!path.isAbsolute(normal) && !normal.split(path.sep === '/' ? '/' : /[/\\]/).includes('..'))
    return prefix + normal;
  throw new ForgeError('PATH_OUTSIDE_WORKSPACE', `${file} is outside the project.`);
}

export async function findRef({ git }: Repository, ref: string): Promise<string | null> {
  const line = await git.text(['show-ref', '--verify', '--', ref], { accepts: (exitCode) => exitCode > 0 });
  return line.split(' ')[0] || null;
}

export function requireIdle({ operation }: GitHead): void {
  if (operation && operation !== 'bisect')
    throw refusal('underWay', `A git ${operation} is under way.`, 'Continue it or abort it first.');
}

/** Such a filter may encrypt. Going without it would stage plain text, or leave unreadable files. */
export async function openForWriting(scope: GitScope): Promise<Repository> {
  const repository = await openCheckout(scope);
  if (scope.runsFilters) return repository;
  const query = [
    'config',
    '-z',
    '--show-scope',
    '--name-only',
    '--get-regexp',
    '^filter\\..*\\.(clean|smudge|process)$',
  ];
  const fields = await repository.git.list(query, orNo);
  const key = fields.find((_, index) => ['local', 'worktree'].includes(fields[index - 1] ?? ''));
  if (!key) return repository;
  throw new ForgeError('PROJECT_NOT_TRUSTED', `This repository puts files through a program of its own (${key}).`, {
    detail: 'Trust the project to run commands, or use git itself.',
    recoverable: true,
  });
}
