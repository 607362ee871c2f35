import type { GitOutcome } from '@shared/domain/git-actions';
import { ForgeError } from '@shared/errors';
import { Git } from '@shared/node/git';
import type { BranchRequest, GitWriteScope } from '@shared/workers/exec-git';
import type { Repository } from '../repository/repository';
import { findCheckout, findRef, openForWriting, orNo, readHead, refusal, requireCommit, requireIdle } from './checkout';
import { keep } from './kept';
import { remoteNames } from './remotes';
import { runAsUser } from './user-git';

export async function initRepository(scope: GitWriteScope): Promise<void> {
  if (await findCheckout(scope)) throw refusal('isRepository', `${scope.projectPath} is in a git repository already.`);
  await Git.in(scope.projectPath, scope.env).run(['init', '--quiet']);
}

export async function requireValidName({ git }: Repository, what: 'branch' | 'remote', name: string): Promise<void> {
  const { exitCode } = await git.run(['check-ref-format', `refs/heads/${name}`], orNo);
  if (exitCode === 0 && !/^(-|HEAD$|@$)/.test(name)) return;
  throw new ForgeError('INVALID_INPUT', `"${name}" cannot be the name of a ${what}.`, {
    detail: 'Git allows no space, "..", or any of ~ ^ : ? * [ \\ in a name, and no "-" or "." at its start.',
  });
}

/** Commits that were made on no branch would be left behind, so they are kept. */
async function switchTo(
  scope: GitWriteScope,
  repository: Repository,
  args: string[],
  takesCommitsAlong = false,
): Promise<GitOutcome> {
  const head = await readHead(repository);
  requireIdle(head);
  const onNoBranch = ['rev-list', '--max-count=1', 'HEAD', '--not', '--branches', '--tags', '--remotes', '--'];
  const isLeftBehind = head.state === 'detached' && !takesCommitsAlong && (await repository.git.text(onNoBranch));
  const refs = isLeftBehind ? [{ kind: 'branch' as const, name: 'HEAD', id: isLeftBehind }] : [];
  const kept = await keep(repository, 'switch', { refs });
  // By default git takes ignored files, such as .env, to be expendable.
  await runAsUser(scope, repository, ['switch', '--quiet', '--no-overwrite-ignore', '--no-guess', ...args]);
  return { kept, stopped: false };
}

export async function createBranch(
  scope: GitWriteScope,
  { name, from, switch: switches }: BranchRequest,
): Promise<GitOutcome> {
  const repository = await openForWriting(scope);
  await requireValidName(repository, 'branch', name);
  if (await findRef(repository, `refs/heads/${name}`))
    throw new ForgeError('INVALID_INPUT', `There is a branch named "${name}" already.`);
  const start = from === undefined ? [] : [await requireCommit(repository, from)];
  if (switches) return switchTo(scope, repository, ['--no-track', `--create=${name}`, ...start], from === undefined);
  await runAsUser(scope, repository, ['branch', '--no-track', '--', name, ...start]);
  return { kept: [], stopped: false };
}

export async function switchBranch(scope: GitWriteScope, name: string): Promise<GitOutcome> {
  const repository = await openForWriting(scope);
  // Even after "--", git takes a lone dash for the previous branch.
  if (name !== '-' && (await findRef(repository, `refs/heads/${name}`)))
    return switchTo(scope, repository, ['--', name]);
  const remote = (await remoteNames(repository)).findLast((one) => name.startsWith(`${one}/`));
  if (remote === undefined || !(await findRef(repository, `refs/remotes/${name}`))) {
    throw new ForgeError('INVALID_INPUT', `There is no branch named "${name}".`, {
      detail: 'Create it, or fetch first.',
    });
  }
  const local = name.slice(remote.length + 1);
  if (await findRef(repository, `refs/heads/${local}`)) return switchBranch(scope, local);
  await requireValidName(repository, 'branch', local);
  return switchTo(scope, repository, ['--track', `--create=${local}`, `refs/remotes/${name}`]);
}
