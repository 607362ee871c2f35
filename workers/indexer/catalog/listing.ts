import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { patternMatcher } from '@shared/domain/path-rules';
import { Git } from '@shared/node/git';
import type { IndexedProject } from '@shared/workers/indexer';
import { repositoryTop } from '../ancestors';
import { dependencyFolders, selectFiles } from '../file-list';
import { isReachedDirectly } from './content';

/** Each file costs the indexer about 1 KB of memory. */
export const MAX_FILES = 300_000;
/** One git that is stuck must not keep the list of files from ever being renewed. */
const GIT_TIME_LIMIT_MS = 20_000;

const buildFolders = [
  '/build/',
  '/dist/',
  '/out/',
  '/target/',
  '/coverage/',
  '.next/',
  '.nuxt/',
  '.turbo/',
  '.pytest_cache/',
];

/** Left out unless git tracks them. */
export const skippedFolders = [...dependencyFolders, ...buildFolders];

const listArguments = ['--files', ...buildFolders.map((folder) => `--glob=!${folder}`)];

/** Empty for a folder without git. A repository that git cannot read is still searched, as such a folder is. */
export async function askGit({ root, env }: IndexedProject, args: string[], input?: string[]): Promise<string[]> {
  if (repositoryTop(root) === undefined) return [];
  // The one command that is given paths refuses to take them literally.
  const git = Git.in(root, env)
    .withVariables({ GIT_LITERAL_PATHSPECS: '0' })
    .withSignal(AbortSignal.timeout(GIT_TIME_LIMIT_MS));
  return git.list(args, { input: input?.map((file) => `${file}\0`).join('') }).catch(() => []);
}

export function listTracked(project: IndexedProject): Promise<string[]> {
  return askGit(project, ['ls-files', '-z', '--recurse-submodules']);
}

/** Those that the walk passed over, unless an `.ignore` file is the reason. */
async function skippedButTracked(project: IndexedProject, walked: Set<string>, tracked: string[]): Promise<string[]> {
  const missing = withoutExcluded(
    project,
    tracked.filter((file) => !walked.has(file)),
  );
  const hasOwnRules = missing.length > 0 && [...walked].some((file) => file.endsWith('.ignore'));
  const query = ['ls-files', '-z', '--cached', '--ignored', '--exclude-per-directory=.ignore'];
  const ignored = new Set(hasOwnRules ? await askGit(project, query) : []);
  return missing.filter((file) => !ignored.has(file) && isReachedDirectly(project.root, path.posix.dirname(file)));
}

function withoutExcluded({ excluded }: IndexedProject, paths: string[]): string[] {
  if (excluded.length === 0) return paths;
  const isExcluded = patternMatcher(excluded);
  return paths.filter((file) => !isExcluded(file));
}

/** Every file that belongs in the index. */
export async function listProject(
  project: IndexedProject,
  tracked = listTracked(project),
): Promise<{ paths: Set<string>; onlyTracked: string[]; complete: boolean }> {
  const walk = await selectFiles(project, listArguments);
  const paths = new Set(withoutExcluded(project, walk.paths));
  const onlyTracked = await skippedButTracked(project, paths, await tracked);
  for (const file of onlyTracked) paths.add(file);
  if (paths.size <= MAX_FILES) return { paths, onlyTracked, complete: walk.complete };
  return { paths: new Set([...paths].sort().slice(0, MAX_FILES)), onlyTracked, complete: false };
}

/** Ignore rules that leave only the way to each path, and what lies below it. */
function rulesLeadingTo(paths: string[]): string[] {
  const [wanted, closed, opened] = [new Set(paths), new Set<string>(), new Set<string>()];
  for (const file of paths) {
    const names = file.split('/');
    if (names.some((_, depth) => wanted.has(names.slice(0, depth).join('/')))) continue;
    let above = '';
    for (const name of names) {
      closed.add(`${above}/*`);
      opened.add(
        `!${(above += `/${name.replace(/[\\*?[\]{}\s]/g, (special) => '?'.repeat(Buffer.byteLength(special)))}`)}`,
      );
    }
  }
  return [...closed, ...opened];
}

/**
 * The files at or below some paths that belong in the index, without a walk of the rest. The rules go into a file,
 * because ripgrep lets the project's ignore files overrule those, and not its globs.
 */
export async function listSome(project: IndexedProject, paths: string[]): Promise<string[]> {
  const rules = path.join(project.folder, `${randomUUID()}.ignore`);
  await fs.mkdir(project.folder, { recursive: true, mode: 0o700 });
  await fs.writeFile(rules, rulesLeadingTo(paths).join('\n'));
  try {
    return withoutExcluded(project, (await selectFiles(project, [...listArguments, `--ignore-file=${rules}`])).paths);
  } finally {
    await fs.rm(rules, { force: true });
  }
}
