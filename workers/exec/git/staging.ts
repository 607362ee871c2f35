import fs from 'node:fs/promises';
import path from 'node:path';
import { pathRules } from '@shared/domain/path-rules';
import type { GitWriteScope } from '@shared/workers/exec-git';
import { statOf } from '../files/entry';
import { MAX_SIDE_BYTES } from '../repository/patches';
import type { Repository } from '../repository/repository';
import { ABSENT_MODE, nulTerminated } from '../repository/trees';
import { nameSome } from '../wording';
import { fromProject, fromTop, openForWriting, refusal } from './checkout';
import { fitPage } from './pages';
import { chooseEntries, scanStatus, type StatusEntry } from './status';

/** Exact paths, where `git add` would match every file against every pattern. */
async function updateIndex({ git }: Repository, flags: string[], lines: string[]): Promise<void> {
  if (lines.length > 0) await git.run(['update-index', '-z', ...flags], { input: nulTerminated(lines) });
}

async function refuseMarkers(repository: Repository, entries: StatusEntry[]): Promise<void> {
  const marked: string[] = [];
  for (const entry of entries.filter(({ unstaged }) => unstaged === 'conflicted')) {
    const file = path.join(repository.top, entry.path);
    const stats = await statOf(file);
    const text = stats?.isFile() && stats.size <= MAX_SIDE_BYTES ? await fs.readFile(file, 'latin1') : '';
    if (/^<{7} /m.test(text) && /^>{7} /m.test(text)) marked.push(fromProject(repository, entry.path));
  }
  if (marked.length > 0)
    throw refusal(
      'markers',
      `There are still conflict markers in ${nameSome(marked)}.`,
      'Edit them out and save, then try again.',
    );
}

export async function stage(scope: GitWriteScope, paths?: string[]): Promise<{ leftOut: string[] }> {
  const repository = await openForWriting(scope);
  const { entries } = await scanStatus(repository, repository.prefix);
  const changed = chooseEntries(
    repository,
    entries.filter(({ unstaged }) => unstaged),
    paths,
    'unstaged change',
  );
  const named = new Set(paths?.map((file) => fromTop(repository, file)));
  const { isSensitive } = pathRules(scope.patterns);
  const needsNaming = ({ path: file, unstaged }: StatusEntry): boolean =>
    unstaged === 'conflicted' || (unstaged === 'untracked' && isSensitive(fromProject(repository, file)));
  // Another repository would be recorded as a submodule that nobody can clone.
  const isLeftOut = (entry: StatusEntry): boolean =>
    entry.path.endsWith('/') || (needsNaming(entry) && !named.has(entry.path));
  const taken = changed.filter((entry) => !isLeftOut(entry));
  await refuseMarkers(repository, taken);

  const gone = taken.flatMap(({ path: file, from, unstaged }) =>
    unstaged === 'deleted' ? file : unstaged === 'renamed' ? (from ?? []) : [],
  );
  await updateIndex(repository, ['--force-remove', '--stdin'], gone);
  const present = taken.filter(({ unstaged }) => unstaged !== 'deleted').map((entry) => entry.path);
  await updateIndex(repository, ['--add', '--remove', '--replace', '--stdin'], present);
  return { leftOut: fitPage(changed.filter(isLeftOut).map((entry) => fromProject(repository, entry.path))) };
}

export async function unstage(scope: GitWriteScope, paths?: string[]): Promise<void> {
  const repository = await openForWriting(scope);
  const { entries } = await scanStatus(repository, repository.prefix, 'no');
  const chosen = chooseEntries(
    repository,
    entries.filter(({ staged }) => staged),
    paths,
    'staged change',
  );
  // A mode of zeros removes the path, which is also how the last commit lists a file that it lacks.
  const removed = chosen.flatMap(({ inIndex, staged }) =>
    inIndex && staged === 'renamed' ? { ...inIndex, mode: ABSENT_MODE } : [],
  );
  const items = [...removed, ...chosen.flatMap(({ inHead }) => inHead ?? [])];
  await updateIndex(
    repository,
    ['--index-info'],
    items.map(({ mode, id, path: file }) => `${mode} ${id}\t${file}`),
  );
}
