import type { GitHead } from '@shared/domain/git';
import type { CommitList, GitPreview, GuardedAction, NameList } from '@shared/domain/git-actions';
import type { GitWriteScope } from '@shared/workers/exec-git';
import type { Repository } from '../../repository/repository';
import { fromProject } from '../checkout';
import type { Keepsakes } from '../kept';
import { listCommits } from '../log';
import { fitPage } from '../pages';

/** A preview has at most five lists, and fits one message. */
const LIST_BYTES = 10 * 1024;
const MAX_LISTED_COMMITS = 100;
/** The first push of a long history would otherwise read all of it. */
const MAX_COMMITS_SEARCHED = 1000;

export interface Situation {
  scope: GitWriteScope;
  repository: Repository;
  head: GitHead;
}

/** An action, worked out. Making a plan changes nothing. */
export interface Plan extends Partial<Omit<GitPreview, 'token' | 'keeps'>> {
  /** Whatever else the outcome depends on. Its hash, with all the rest, is the token. */
  state?: unknown;
  keeps?: Keepsakes;
  run(): Promise<unknown>;
}

export type ActionOf<Kind> = GuardedAction extends infer Each
  ? Each extends { kind: infer Kinds }
    ? Kind extends Kinds
      ? Each
      : never
    : never
  : never;

/** `range` is `rev-list`'s. */
export async function commitList(
  repository: Repository,
  kind: CommitList['kind'],
  range: string[],
): Promise<CommitList> {
  const [total, found] = await Promise.all([
    repository.git.text(['rev-list', '--count', ...range, '--']),
    listCommits(repository, [`--max-count=${MAX_LISTED_COMMITS}`, ...range, '--']),
  ]);
  return {
    kind,
    total: Number(total),
    commits: fitPage(
      found.map(({ id, subject, author }) => ({ id, subject, author })),
      LIST_BYTES,
    ),
  };
}

export function nameList(kind: NameList['kind'], names: string[]): NameList {
  return { kind, total: names.length, names: fitPage(names, LIST_BYTES) };
}

export function fileList(repository: Repository, kind: NameList['kind'], files: string[]): NameList {
  return nameList(
    kind,
    [...new Set(files)].sort().map((file) => fromProject(repository, file)),
  );
}

/** The files that the commits of a range change. */
export async function filesIn({ git }: Repository, range: string[], filter: string[] = []): Promise<string[]> {
  const flags = [
    '-z',
    '--format=',
    '--name-only',
    '--no-renames',
    '--no-notes',
    '--root',
    '--no-relative',
    `--max-count=${MAX_COMMITS_SEARCHED}`,
  ];
  return [...new Set(await git.list(['log', ...flags, ...filter, ...range, '--']))].filter(Boolean);
}

/** The commits of a range as dropped, with their files. */
export async function losing(
  repository: Repository,
  range: string[],
): Promise<{ commits: CommitList[]; names: NameList[]; any: boolean }> {
  const [commits, files] = await Promise.all([commitList(repository, 'dropped', range), filesIn(repository, range)]);
  return { commits: [commits], names: [fileList(repository, 'inDropped', files)], any: commits.total > 0 };
}

export async function isAncestor({ git }: Repository, older: string, newer: string): Promise<boolean> {
  return (
    (await git.run(['merge-base', '--is-ancestor', older, newer], { accepts: (code) => code === 1 })).exitCode === 0
  );
}
