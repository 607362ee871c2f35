import path from 'node:path';
import { Git } from '@shared/node/git';
import { repositoryTop } from '../ancestors';
import type { View } from '../view';
import type { Findings } from './evidence';

const RECENT_COMMITS = 300;
/** A commit this far back counts half. */
const HALF_LIFE_COMMITS = 100;
const HALF_STRENGTH_COMMITS = 2;
/** A change to more files is a reformatting or an import, and says nothing of any one. */
const MAX_CHANGED_FILES = 50;
/** Git takes a tenth of a second or so for this many. In a larger project, a query takes its last answer. */
const MAX_FILES_TO_WAIT_FOR = 5000;
const KEPT_MS = 30_000;
const MAX_KEPT_ANSWERS = 16;
const GIT_TIME_LIMIT_MS = 20_000;

type Ask<Answer> = (git: Git, root: string) => Promise<Answer[]>;
const kept = new Map<string, { askedAt: number; answer: unknown[] }>();

/** The files of each recent commit, newest first. */
const askCommits: Ask<string[]> = async (git) => {
  const options = ['--min-parents=1', '--no-merges', '--no-renames', '--name-only', '--relative', '--format=tformat:/'];
  const output = await git.text(['log', '-z', `--max-count=${RECENT_COMMITS}`, ...options]);
  // No path is a lone slash.
  return output.split(/(?<=^|\0)\/\0\n?/).map((commit) => commit.split('\0').filter(Boolean));
};

const askChanged: Ask<string> = async (git, root) => {
  const options = ['--porcelain', '--no-renames', '--untracked-files=all', '--ignore-submodules=all'];
  const lines = await (await git.withoutRepositoryFilters()).list(['status', '-z', ...options, '--', '.']);
  const above = path.relative(repositoryTop(root) ?? root, root);
  return lines.map((line) => line.slice('XY '.length + (above ? above.length + 1 : 0)));
};

/** Empty without git, and where it fails. */
async function answerOf<Answer>({ root, scope, files }: View, name: string, ask: Ask<Answer>): Promise<Answer[]> {
  if (repositoryTop(root) === undefined) return [];
  const askNow = (): Promise<Answer[]> =>
    ask(Git.in(root, scope.project.env).withSignal(AbortSignal.timeout(GIT_TIME_LIMIT_MS)), root).catch(() => []);
  if (files.length <= MAX_FILES_TO_WAIT_FOR) return askNow();

  const key = `${name} ${root}`;
  if (!kept.has(key) && kept.size === MAX_KEPT_ANSWERS) kept.clear();
  const last = kept.get(key) ?? { askedAt: -Infinity, answer: [] };
  kept.set(key, last);
  if (performance.now() - last.askedAt > KEPT_MS) {
    last.askedAt = performance.now();
    void askNow().then((answer) => (last.answer = answer));
  }
  return last.answer as Answer[];
}

/** What was changed lately and often is likely to be changed again. */
export async function findRecent(view: View): Promise<Findings> {
  const activity = new Map<string, number>();
  for (const [age, paths] of (await answerOf(view, 'commits', askCommits)).entries()) {
    if (paths.length > MAX_CHANGED_FILES) continue;
    for (const path of paths) activity.set(path, (activity.get(path) ?? 0) + 0.5 ** (age / HALF_LIFE_COMMITS));
  }
  const reason = 'was changed in recent commits';
  return new Map(
    [...activity].map(([path, amount]) => [path, { strength: amount / (amount + HALF_STRENGTH_COMMITS), reason }]),
  );
}

export async function findChanged(view: View): Promise<Findings> {
  const paths = (await answerOf(view, 'changed', askChanged)).filter((path) => view.get(path));
  const strength = Math.min(1, MAX_CHANGED_FILES / paths.length);
  return new Map(paths.map((path) => [path, { strength, reason: 'has uncommitted changes' }]));
}
