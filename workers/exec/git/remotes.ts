import type { GitAddress, GitRemote } from '@shared/domain/git';
import { ForgeError } from '@shared/errors';
import { isLoopback } from '@shared/node/loopback';
import type { GitWriteScope } from '@shared/workers/exec-git';
import type { Repository } from '../repository/repository';
import { openCheckout, readHead, refusal } from './checkout';
import { runAsUser, withoutCredentials } from './user-git';

/** What is not plainly on this machine counts as remote. */
export function describeAddress(address: string): GitAddress {
  const url = withoutCredentials(address).replace(/^(https?:[^?#]*).*/i, '$1');
  if (/^file:\/\/\/(?!\/)/.test(url)) return { url, local: true };
  if (/^[\w+.-]+:\/\//.test(url)) return { url, local: isLoopback(URL.parse(url)?.hostname ?? '') };
  // Git takes a colon before the first slash for ssh's "host:path", or for a helper's "name::address".
  const isPath = /^[a-z]:[/\\]/i.test(url) ? process.platform === 'win32' : !/^([^/]*:|[/\\]{2})/.test(url);
  return { url, local: isPath };
}

export async function remoteNames({ git }: Repository): Promise<string[]> {
  return (await git.text(['remote'])).split('\n').filter(Boolean);
}

/** With the addresses that git would use, after `insteadOf`. */
export async function describeRemote({ git }: Repository, name: string): Promise<GitRemote> {
  const [fetch, push] = await Promise.all([
    git.text(['remote', 'get-url', '--', name]),
    git.text(['remote', 'get-url', '--push', '--all', '--', name]),
  ]);
  return { name, fetch: describeAddress(fetch), push: push.split('\n').map(describeAddress) };
}

export async function listRemotes(repository: Repository): Promise<GitRemote[]> {
  return Promise.all((await remoteNames(repository)).map((name) => describeRemote(repository, name)));
}

/** Without a name, as git itself chooses. */
export async function findRemote(
  repository: Repository,
  purpose: 'fetch' | 'push',
  given?: string,
): Promise<GitRemote> {
  const [names, { branch }] = await Promise.all([remoteNames(repository), readHead(repository)]);
  if (names.length === 0) throw refusal('noRemote', 'The repository has no remote.', 'Add one first.');
  const keys = [
    ...(purpose === 'push' ? [`branch.${branch}.pushRemote`, 'remote.pushDefault'] : []),
    `branch.${branch}.remote`,
  ];
  const configured = await Promise.all(keys.map((key) => repository.git.configured(key)));
  const usual = [...configured, 'origin', names.length === 1 ? names[0] : undefined];
  const name = (given === undefined ? usual : [given]).find((one) => one !== undefined && names.includes(one));
  if (name !== undefined) return describeRemote(repository, name);
  const message = given === undefined ? 'The branch follows no remote.' : `There is no remote named "${given}".`;
  throw new ForgeError('INVALID_INPUT', message, { detail: `Choose one of: ${names.join(', ')}.` });
}

export async function fetchRemote(scope: GitWriteScope, { name, fetch }: GitRemote): Promise<void> {
  // A submodule has another address, which is not on record. Pruning tags would delete the user's own.
  const flags = ['--progress', '--no-recurse-submodules', '--no-prune-tags'];
  await runAsUser(scope, await openCheckout(scope), ['fetch', ...flags, '--', name], { reaches: [fetch] });
}
