import path from 'node:path';
import type { TaskCommit } from '@shared/domain/commit';
import { ForgeError } from '@shared/errors';
import { statOf } from '../files/entry';
import type { Repository } from '../repository/repository';
import { nulTerminated } from '../repository/trees';
import { nameSome } from '../wording';
import { inProject } from './replay';

// What the user's git settings mean for a commit that ForgePilot makes in their name.

const commitHooks = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'];

/** Returns the author, as `Name <address>`. */
export async function requireIdentity({ git }: Repository): Promise<string> {
  const ask = (role: string): Promise<string> => git.asUser().text(['var', role], { accepts: (code) => code > 0 });
  const [author, committer] = await Promise.all([ask('GIT_AUTHOR_IDENT'), ask('GIT_COMMITTER_IDENT')]);
  if (author && committer) return author.slice(0, author.lastIndexOf('>') + 1);
  throw new ForgeError(
    'GIT_OPERATION_FAILED',
    'Git does not know your name and e-mail address, which a commit needs.',
    {
      detail: 'Set them with "git config --global user.name NAME" and "git config --global user.email ADDRESS".',
      recoverable: true,
      context: { reason: 'noIdentity' },
    },
  );
}

export async function findSkipped({ git, top, commonDir }: Repository): Promise<TaskCommit['skipped']> {
  const [hooksPath, signs] = await Promise.all([
    git.configured('core.hooksPath', 'path'),
    git.configured('commit.gpgSign', 'bool'),
  ]);
  const folder = path.resolve(top, hooksPath ?? path.join(commonDir, 'hooks'));
  const hooks = await Promise.all(commitHooks.map((name) => statOf(path.join(folder, name))));
  return [...(hooks.some(Boolean) ? ['hooks' as const] : []), ...(signs === 'true' ? ['signing' as const] : [])];
}

/** Whether the user's git would put files through a program that ours does not run. */
async function isTurnedOff({ git }: Repository, filter: string): Promise<boolean> {
  for (const key of [`filter.${filter}.process`, `filter.${filter}.clean`]) {
    const ours = await git.text(['config', '--get', key], { accepts: (exitCode) => exitCode === 1 });
    if (ours !== ((await git.configured(key)) ?? '')) return true;
  }
  return false;
}

/** Such a filter may encrypt, as git-crypt does, and a commit made without it would publish the plain text. */
export async function refuseUnfilteredFiles(repository: Repository, files: string[]): Promise<void> {
  if (files.length === 0) return;
  const fields = await repository.git.list(['check-attr', '-z', '--stdin', 'filter'], { input: nulTerminated(files) });
  const filterOf = (row: number): string => fields[row * 3 + 2] ?? 'unspecified';
  for (const filter of new Set(files.map((_, row) => filterOf(row)))) {
    if (filter === 'unspecified' || !(await isTurnedOff(repository, filter))) continue;
    const paths = inProject(
      repository,
      files.filter((_, row) => filterOf(row) === filter),
    );
    const message = `A commit of ${nameSome(paths)} needs the git filter "${filter}", which ForgePilot cannot run here.`;
    throw new ForgeError('GIT_OPERATION_FAILED', message, {
      detail: 'Reject those files, or apply the change and commit it with git.',
      recoverable: true,
      context: { reason: 'filter', paths },
    });
  }
}
