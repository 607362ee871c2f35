import type { FileChange, GitFile, GitStatus } from '@shared/domain/git';
import { ForgeError } from '@shared/errors';
import type { GitScope, Paging } from '@shared/workers/exec-git';
import type { Repository } from '../repository/repository';
import type { TreeItem } from '../repository/trees';
import { foldersAbove } from '../files/entry';
import { nameSome } from '../wording';
import { findCheckout, fromProject, noHead, fromTop, readHead } from './checkout';
import { digest, fitPage, listMoved, parseCursor, Recent } from './pages';

const DEFAULT_PAGE_FILES = 1000;

/** Its paths start at the top of the repository. */
export interface StatusEntry extends GitFile {
  /** Neither is set for an untracked or a conflicted file. */
  inHead?: TreeItem;
  inIndex?: TreeItem;
}

export interface Scan {
  entries: StatusEntry[];
  /** Such as `branch.upstream`. */
  headers: Record<string, string>;
}

type WholeStatus = Omit<GitStatus, 'next'>;

const changes: Record<string, FileChange | null> = { '.': null, A: 'added', C: 'added', D: 'deleted', R: 'renamed' };
const changeOf = (letter = '.'): FileChange | null => (letter in changes ? (changes[letter] ?? null) : 'modified');
/** How many words come before the path, by the kind of line. */
const wordsBeforePath: Record<string, number> = { '#': 2, '?': 1, '1': 8, '2': 9, u: 10 };

/** Of the folder `within`, which is empty for the whole repository. */
export async function scanStatus({ git }: Repository, within: string, untracked: 'all' | 'no' = 'all'): Promise<Scan> {
  // A look inside a submodule would run it under that submodule's own settings.
  const flags = ['--branch', '--ahead-behind', '--ignore-submodules=dirty', `--untracked-files=${untracked}`];
  const lines = await git
    .withSettings({ 'status.renames': 'true' })
    .list(['status', '--porcelain=v2', '-z', ...flags, '--', within || '.']);
  const scan: Scan = { entries: [], headers: {} };
  const rest = lines.values();
  for (const line of rest) {
    const words = line.split(' ');
    const [kind = '', letters = '', , headMode = '', indexMode = '', , headId = '', indexId = ''] = words;
    const path = words.slice(wordsBeforePath[kind]).join(' ');
    if (kind === '#') scan.headers[letters] = path;
    else if (kind === '?') scan.entries.push({ path, staged: null, unstaged: 'untracked' });
    else if (kind === 'u') scan.entries.push({ path, staged: null, unstaged: 'conflicted' });
    else {
      const from = kind === '2' ? rest.next().value : undefined;
      scan.entries.push({
        path,
        from,
        staged: changeOf(letters[0]),
        unstaged: changeOf(letters[1]),
        inHead: { path: from ?? path, mode: headMode, id: headId },
        inIndex: { path, mode: indexMode, id: indexId },
      });
    }
  }
  return scan;
}

/** The entries that are, or lie in, one of the project's paths. A path that names none is a mistake. */
export function chooseEntries(
  repository: Repository,
  entries: StatusEntry[],
  paths: string[] | undefined,
  what: string,
): StatusEntry[] {
  if (!paths) return entries;
  const bare = (file: string): string => file.replace(/\/$|(^|\/)\.\/?$/, '');
  const given = new Map(paths.map((file) => [bare(fromTop(repository, file)), file]));
  const unused = new Set(given.keys());
  const chosen = entries.filter(({ path }) => {
    const matches = ['', ...foldersAbove(path), bare(path)].filter((name) => given.has(name));
    for (const name of matches) unused.delete(name);
    return matches.length > 0;
  });
  if (unused.size === 0) return chosen;
  const names = nameSome([...unused].map((name) => given.get(name) ?? name));
  throw new ForgeError('INVALID_INPUT', `There is no ${what} at ${names}.`, { detail: 'Look at the status again.' });
}

export async function stagedOutside({ git, prefix }: Repository): Promise<string[]> {
  if (!prefix) return [];
  const staged = await git.list(['diff', '--cached', '-z', '--name-only', '--no-renames', '--no-relative']);
  return staged.filter((file) => !file.startsWith(prefix));
}

function countFiles(files: GitFile[], outside: number): GitStatus['counts'] {
  const count = (test: (file: GitFile) => unknown): number => files.filter(test).length;
  const untracked = count(({ unstaged }) => unstaged === 'untracked');
  const conflicted = count(({ unstaged }) => unstaged === 'conflicted');
  const unstaged = count((file) => file.unstaged) - untracked - conflicted;
  const staged = count((file) => file.staged);
  return {
    files: new Set(files.map(({ path }) => path)).size,
    staged,
    unstaged,
    untracked,
    conflicted,
    stagedOutside: outside,
  };
}

async function readWholeStatus(scope: GitScope): Promise<WholeStatus> {
  const repository = await findCheckout(scope);
  const [head, { entries, headers }, outside]: [typeof noHead, Scan, string[]] = repository
    ? await Promise.all([readHead(repository), scanStatus(repository, repository.prefix), stagedOutside(repository)])
    : [noHead, { entries: [], headers: {} }, []];
  const inProject = (file: string): string => (repository ? fromProject(repository, file) : file);
  const files = entries.map(({ path, from, staged, unstaged }) => ({
    path: inProject(path),
    ...(from !== undefined && { from: inProject(from) }),
    staged,
    unstaged,
  }));
  const upstream = headers['branch.upstream'] ?? null;
  const [ahead = 0, behind = 0] = headers['branch.ab']?.match(/\d+/g)?.map(Number) ?? [];
  return {
    ...head,
    upstream,
    upstreamGone: upstream !== null && head.state === 'branch' && !headers['branch.ab'],
    ahead,
    behind,
    prefix: repository?.prefix ?? '',
    counts: countFiles(files, outside.length),
    stamp: digest(JSON.stringify(files)),
    files,
  };
}

const scans = new Recent<WholeStatus>(4);

export async function readStatus(scope: GitScope, { cursor, limit = DEFAULT_PAGE_FILES }: Paging): Promise<GitStatus> {
  const { list, offset } = cursor === undefined ? { list: null, offset: 0 } : parseCursor(cursor);
  const status = (list && scans.get(`${list}${scope.projectPath}`)) || (await readWholeStatus(scope));
  if (list && list !== status.stamp) throw listMoved();
  const files = fitPage(status.files.slice(offset, offset + limit));
  const end = offset + files.length;
  const next = end < status.files.length ? `${status.stamp}:${end}` : null;
  if (next) scans.set(`${status.stamp}${scope.projectPath}`, status);
  return { ...status, files, next };
}
