// What git knows of the files. A folder without git has no marks, no base and no blame.
import { clipEnd } from '@shared/domain/clip';
import { MAX_EDITED_BYTES } from '@shared/domain/file-terms';
import type { BlameRange, GitMark, MarkedFile } from '@shared/domain/files';
import { pathRules } from '@shared/domain/path-rules';
import { ForgeError } from '@shared/errors';
import { Git } from '@shared/node/git';
import type { BrowseScope } from '@shared/workers/exec-files';
import { withLf } from '../files/line-ends';
import { timeOf } from '../git/log';
import { openRepository } from '../repository/repository';
import { decode } from './encodings';
import { locate } from './locate';

/** More than this are generated files that nobody has ignored. */
const MAX_MARKS = 20_000;
const MAX_SUBJECT_LENGTH = 200;
const BLAME_TIME_LIMIT_MS = 60_000;
const anyFailure = { accepts: (exitCode: number): boolean => exitCode > 0 };

/** Of the names in one folder. Git's own check against its index is far too slow for a large folder. */
export async function ignoredNames({ env }: BrowseScope, folder: string, names: string[]): Promise<Set<string>> {
  if (names.length === 0) return new Set();
  const git = Git.in(folder, env).withVariables({ GIT_LITERAL_PATHSPECS: '0' });
  const input = names.map((name) => `./${name}\0`).join('');
  // Outside a repository git ends before it has read the names, so it is asked that first.
  if ((await git.text(['rev-parse', '--is-inside-work-tree'], anyFailure)) !== 'true') return new Set();
  const matched = await git.list(['check-ignore', '-z', '--no-index', '--stdin'], { ...anyFailure, input });
  const ignored = new Set(matched.map((name) => name.slice('./'.length)));
  if (ignored.size === 0) return ignored;
  for (const tracked of await git.list(['ls-files', '-z'], anyFailure)) ignored.delete(tracked.split('/', 1)[0] ?? '');
  return ignored;
}

function markOf(status: string): GitMark {
  if (status === '??') return 'untracked';
  if (/U|AA|DD/.test(status)) return 'conflicted';
  return status.includes('D') ? 'deleted' : status.includes('A') ? 'added' : 'modified';
}

export async function listUncommitted({ root, env, patterns }: BrowseScope): Promise<MarkedFile[]> {
  const place = await Git.in(root, env).run(['rev-parse', '--show-prefix'], anyFailure);
  if (place.exitCode !== 0) return [];
  const prefix = place.stdout.toString().replace(/\n$/, '');
  const git = await Git.in(root, env).withoutRepositoryFilters();
  const flags = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=all'];
  const { isReadable } = pathRules(patterns);
  return (await git.list(['status', ...flags, '--', '.']))
    .slice(0, MAX_MARKS)
    .map((line) => ({ path: line.slice(3 + prefix.length).replace(/\/$/, ''), mark: markOf(line.slice(0, 2)) }))
    .filter(({ path }) => path && isReadable(path));
}

/** A file's blob in the last commit or, for a task, in one of its trees. Null where there is none. */
export async function findBlob(
  { root, env, task }: BrowseScope,
  file: string,
  tree: 'baseTree' | 'tree',
): Promise<{ git: Git; id: string; bytes: number } | null> {
  const { git, prefix } = task ? await openRepository(task.scope) : { git: Git.in(root, env), prefix: '' };
  const [entry = ''] = await git.list(['ls-tree', '-z', '-l', task?.[tree] ?? 'HEAD', '--', prefix + file], anyFailure);
  const [mode, , id, bytes] = entry.split(/\s+/);
  return mode?.startsWith('100') && id ? { git, id, bytes: Number(bytes) } : null;
}

export async function baseText(scope: BrowseScope, given: string): Promise<string | null> {
  const { relative, isSensitive } = await locate(scope, given, 'file');
  const blob = isSensitive ? null : await findBlob(scope, relative, 'baseTree');
  if (!blob || blob.bytes > MAX_EDITED_BYTES) return null;
  const decoded = decode((await blob.git.run(['cat-file', 'blob', blob.id])).stdout);
  return decoded && withLf(decoded.text);
}

function parseBlame(output: string): BlameRange[] {
  const commits = new Map<string, BlameRange['commit']>();
  const ranges = output.split(/^filename .*\n/m).flatMap((record) => {
    const [, id, line, count] = /^([\da-f]+) \d+ (\d+) (\d+)\n/.exec(record) ?? [];
    if (!id) return [];
    const field = (name: string): string => new RegExp(`^${name} (.*)$`, 'm').exec(record)?.[1] ?? '';
    // Git describes a commit only the first time that it names it.
    if (!commits.has(id)) {
      const time = timeOf(field('author-time'));
      const [author, subject] = [field('author'), field('summary')].map((text) => clipEnd(text, MAX_SUBJECT_LENGTH));
      commits.set(id, /^0+$/.test(id) ? null : { id, author: author ?? '', time, subject: subject ?? '' });
    }
    return { line: Number(line), endLine: Number(line) + Number(count) - 1, commit: commits.get(id) ?? null };
  });
  return ranges.sort((one, other) => one.line - other.line);
}

/** A worktree's file is blamed on the history of the user's checkout, so the task's lines are the uncommitted ones. */
export async function blame(scope: BrowseScope, given: string): Promise<BlameRange[]> {
  const { absolute, relative, stats } = await locate(scope, given, 'file');
  if (stats.size > MAX_EDITED_BYTES) throw new ForgeError('INVALID_INPUT', `"${given}" is larger than 2 MB.`);
  if (!(await findBlob({ ...scope, root: scope.projectPath, task: null }, relative, 'tree'))) return [];
  const git = await Git.in(scope.projectPath, scope.env).withoutRepositoryFilters();
  const query = ['blame', '--incremental', '--no-textconv', '--contents', absolute, '--', relative];
  return parseBlame((await git.withSignal(AbortSignal.timeout(BLAME_TIME_LIMIT_MS)).run(query)).stdout.toString());
}
