import fs from 'node:fs/promises';
import path from 'node:path';
import { pathRules, patternMatcher } from '@shared/domain/path-rules';
import { Git } from '@shared/node/git';
import type { Confinement, ExecScope } from '@shared/workers/exec';
import { statOf, unlessMissing } from '../files/entry';
import { dependencyFolders } from '../repository/capture';
import type { Repository } from '../repository/repository';
import { holdsOnlyNpmSettings } from './credentials';

/** Packages ship certificates and sample keys, and fail without them. */
const unsearched = new Set([...dependencyFolders, 'site-packages', '.git']);
/** Stands for any file in a folder. */
const ANY_NAME = '\uFFFF';
const MAX_SETTINGS_BYTES = 16 * 1024;

type Guard = 'hidden' | 'frozen' | null;
/** Takes a path from the top of the checkout. */
type Judge = (file: string) => Guard;

export interface Guarded {
  hidden: string[];
  /** Readable, and not to be changed. */
  frozen: string[];
}

export function judgeOf({ paths, grantedFiles, frozenFiles }: Confinement, prefix: string): Judge {
  const { isSensitive } = pathRules(paths);
  const isForbidden = patternMatcher(paths.forbidden);
  const [isGranted, isFrozen] = [patternMatcher(grantedFiles), patternMatcher(frozenFiles)];
  return (file) => {
    if (!file.startsWith(prefix)) return isSensitive(file) ? 'hidden' : null;
    const own = file.slice(prefix.length);
    if (isForbidden(own)) return 'hidden';
    if (isSensitive(own)) return isGranted(own) ? 'frozen' : 'hidden';
    return isFrozen(own) ? 'frozen' : null;
  };
}

interface Finding {
  file: string;
  guard: Guard;
}

async function search(top: string, folder: string, judge: Judge): Promise<Finding[]> {
  const asWhole = folder ? judge(`${folder}/${ANY_NAME}`) : null;
  const name = path.posix.basename(folder);
  if (unsearched.has(name)) return [{ file: folder, guard: asWhole }];
  const listing = unlessMissing(fs.readdir(path.join(top, folder), { withFileTypes: true }));
  const entries = await listing.then((found) => found ?? []).catch(() => null);
  // A command can close a folder to this search, and the next one can open it again.
  if (!entries) return [{ file: folder, guard: 'hidden' }];
  const inside = await Promise.all(
    entries.map(async (entry) => {
      const file = path.posix.join(folder, entry.name);
      return entry.isDirectory() ? search(top, file, judge) : [{ file, guard: judge(file) }];
    }),
  );
  const findings = inside.flat();
  // Each finding costs a mount, and bubblewrap takes about 3,000.
  const isUniform = findings.every(({ guard }) => guard === asWhole);
  return isUniform ? [{ file: folder, guard: asWhole }] : findings;
}

/** The sandbox takes existing paths, and no patterns. */
export async function findGuarded(top: string, judge: Judge): Promise<Guarded> {
  const findings = await search(top, '', judge);
  const having = (wanted: Guard): string[] =>
    findings.filter(({ guard }) => guard === wanted).map(({ file }) => path.join(top, file));
  return { hidden: having('hidden'), frozen: having('frozen') };
}

/**
 * A repository's `.npmrc` mostly says how pnpm lays out packages and runs scripts, and each run complains if it is
 * hidden. One without a secret is only frozen, unless a pattern of the project or the policy names it.
 */
export async function withNpmSettingsShown(
  { hidden, frozen }: Guarded,
  root: string,
  { paths }: Confinement,
): Promise<Guarded> {
  const named = [paths.forbidden, paths.sensitive].map(patternMatcher);
  const shown: string[] = [];
  for (const file of hidden.filter((file) => path.basename(file) === '.npmrc')) {
    const own = path.relative(root, file).replaceAll(path.sep, '/');
    if (named.some((isNamed) => isNamed(own.startsWith('../') ? '.npmrc' : own))) continue;
    const stats = await statOf(file);
    const isSmallFile = stats?.isFile() && stats.size <= MAX_SETTINGS_BYTES;
    if (isSmallFile && holdsOnlyNpmSettings(await fs.readFile(file, 'utf8').catch(() => 'unreadable')))
      shown.push(file);
  }
  return { hidden: hidden.filter((file) => !shown.includes(file)), frozen: [...frozen, ...shown] };
}

/**
 * A command's git would take a hidden file for a changed one, and `git diff` would fail on it. This marks the
 * worktree's own index, which no snapshot reads.
 */
export async function hideFromGit(scope: ExecScope, { git }: Repository, top: string, files: string[]): Promise<void> {
  if (files.length === 0) return;
  const index = await Git.in(top, scope.env).text(['rev-parse', '--path-format=absolute', '--git-path', 'index']);
  const inWorktree = git.withWorkTree(top).withVariables({ GIT_INDEX_FILE: index });
  const input = await inWorktree.run(['ls-files', '-z', '--', ...files]).then(({ stdout }) => stdout);
  if (input.length > 0) await inWorktree.run(['update-index', '--assume-unchanged', '-z', '--stdin'], { input });
}
