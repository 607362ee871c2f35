import { clipEnd } from '@shared/domain/clip';
import type { GitCommit, GitLog } from '@shared/domain/git';
import type { GitScope, LogQuery } from '@shared/workers/exec-git';
import type { Repository } from '../repository/repository';
import { findCheckout, findCommit, fromTop, requireCommit } from './checkout';
import { fitPage, parseCursor } from './pages';

const DEFAULT_PAGE_COMMITS = 200;
/** More than a row can show. */
export const MAX_SUBJECT_LENGTH = 300;
const MAX_REFS = 8;
const FIELDS = ['%H', '%P', '%s', '%aN', '%aE', '%at', '%D'];
const refKinds = { heads: 'branch', remotes: 'remote', tags: 'tag' } as const;

/** A commit can claim a time that no date can hold. */
export function timeOf(seconds = '0'): string {
  return new Date(Number(seconds) * 1000).toJSON() ?? new Date(0).toJSON();
}

function parseRefs(decoration: string): GitCommit['refs'] {
  return [...decoration.matchAll(/refs\/(heads|remotes|tags)\/(\S+?)(?=, |$)/g)]
    .map(([, folder, name = '']) => ({ kind: refKinds[folder as keyof typeof refKinds], name }))
    .filter(({ kind, name }) => kind !== 'remote' || !name.endsWith('/HEAD'))
    .slice(0, MAX_REFS);
}

/** `selection` is `git log`'s, from its options to its paths. */
export async function listCommits({ git }: Repository, selection: string[]): Promise<GitCommit[]> {
  const fields = await git
    .withSettings({ 'log.follow': 'false' })
    .list(['log', '-z', '--no-notes', '--decorate=full', `--format=${FIELDS.join('%x00')}`, ...selection]);
  return Array.from({ length: fields.length / FIELDS.length }, (_, row) => {
    const [id = '', parents = '', subject = '', author = '', email = '', seconds, decoration = ''] = fields.slice(
      row * FIELDS.length,
      (row + 1) * FIELDS.length,
    );
    return {
      id,
      parents: parents ? parents.split(' ') : [],
      subject: clipEnd(subject, MAX_SUBJECT_LENGTH),
      author: clipEnd(author, MAX_SUBJECT_LENGTH),
      email: clipEnd(email, MAX_SUBJECT_LENGTH),
      time: timeOf(seconds),
      refs: parseRefs(decoration),
    };
  });
}

export async function describeCommit(repository: Repository, revision: string): Promise<GitCommit> {
  const [commit] = await listCommits(repository, ['--max-count=1', await requireCommit(repository, revision), '--']);
  return commit as GitCommit;
}

export async function readLog(scope: GitScope, request: LogQuery): Promise<GitLog> {
  const { cursor, from, path, query, limit = DEFAULT_PAGE_COMMITS } = request;
  const repository = await findCheckout(scope);
  if (!repository) return { commits: [], next: null };
  // The cursor holds the tip, so that a commit made meanwhile repeats no row.
  const { list: tip, offset } = cursor
    ? parseCursor(cursor)
    : { list: await (from ? requireCommit(repository, from) : findCommit(repository, 'HEAD')), offset: 0 };
  if (!tip) return { commits: [], next: null };
  const search = query ? ['--fixed-strings', '--regexp-ignore-case', `--grep=${query}`] : [];
  const within = path ? fromTop(repository, path) : repository.prefix;
  const range = [`--skip=${offset}`, `--max-count=${limit + 1}`, tip];
  const found = await listCommits(repository, [...search, ...range, '--', ...(within ? [within] : [])]);
  const commits = fitPage(found.slice(0, limit));
  return { commits, next: commits.length < found.length ? `${tip}:${offset + commits.length}` : null };
}
