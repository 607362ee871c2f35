// What is on disk where git is about to write. Git overwrites an ignored file without a word, and a hard reset an
// untracked one too.
import path from 'node:path';
import { pathRules } from '@shared/domain/path-rules';
import { foldersAbove, statOf } from '../../files/entry';
import { MAX_UNTRACKED_FILE_MB, measureNewFiles } from '../../repository/capture';
import type { Repository } from '../../repository/repository';
import { nameSome } from '../../wording';
import { fromProject, refusal } from '../checkout';
import type { Situation } from './plan';

export interface Tracked {
  has(file: string): boolean;
  /** Those that git was told not to look at, so that its status hides their changes. */
  unwatched: string[];
}

export async function readTracked({ git }: Repository): Promise<Tracked> {
  const [lines, ignoresCase] = await Promise.all([
    git.list(['ls-files', '-z', '-v']),
    git.configured('core.ignoreCase', 'bool'),
  ]);
  const fold = (file: string): string => (ignoresCase === 'true' ? file.toLowerCase() : file);
  const files = new Set(lines.map((line) => fold(line.slice(2))));
  return {
    has: (file) => files.has(fold(file)),
    unwatched: lines.filter((line) => /^[a-z]/.test(line)).map((line) => line.slice(2)),
  };
}

/** The files of a commit that the index lacks. */
export function addedBy({ git }: Repository, commit: string): Promise<string[]> {
  return git.list(['diff-index', '--cached', '-z', '--name-only', '--no-renames', '--diff-filter=D', commit, '--']);
}

/** The untracked and ignored files that writing these paths would replace. */
export async function findInTheWay({ git, top }: Repository, tracked: Tracked, written: string[]): Promise<string[]> {
  const kinds = new Map<string, 'folder' | 'file' | null>();
  async function kindOf(file: string): Promise<'folder' | 'file' | null> {
    if (!kinds.has(file))
      kinds.set(
        file,
        await statOf(path.join(top, file)).then((stats) => stats && (stats.isDirectory() ? 'folder' : 'file')),
      );
    return kinds.get(file) ?? null;
  }
  const found = new Set<string>();
  for (const file of written) {
    for (const step of [...foldersAbove(file), file]) {
      const kind = await kindOf(step);
      if (kind === 'file' && !tracked.has(step)) found.add(step);
      if (kind !== 'folder') break;
      if (step === file)
        for (const inside of await git.list(['ls-files', '-z', '--others', '--', `${file}/`])) found.add(inside);
    }
  }
  return [...found];
}

/** Secrets, large files and other repositories are never copied into git, and so never removed. */
export async function sortUntracked(
  { scope, repository }: Situation,
  files: string[],
): Promise<{ keepable: string[]; spared: string[] }> {
  const { isSensitive } = pathRules(scope.patterns);
  const harmless = files.filter((file) => !isSensitive(fromProject(repository, file)));
  const keepable = new Set((await measureNewFiles(repository.top, harmless, MAX_UNTRACKED_FILE_MB)).taken);
  return { keepable: [...keepable], spared: files.filter((file) => !keepable.has(file)) };
}

export function refuseInTheWay(repository: Repository, files: string[]): void {
  if (files.length === 0) return;
  const names = nameSome(files.map((file) => fromProject(repository, file)));
  throw refusal(
    'inTheWay',
    `It would overwrite files that git does not track: ${names}.`,
    'Move them away, then try again.',
  );
}

export interface Overwritten {
  /** All that lose something, a deletion included. */
  named: string[];
  /** Those on disk, which can be kept. */
  files: string[];
  /** Differs once any of them has been written to. */
  stamps: string[];
}

export async function stampFiles({ top }: Repository, named: string[]): Promise<Overwritten> {
  const found: Overwritten = { named, files: [], stamps: [] };
  for (const file of new Set(named)) {
    const stats = await statOf(path.join(top, file));
    // Such a name does not survive being decoded, so the file would pass for a deleted one and not be kept.
    if (!stats && file.includes('\uFFFD'))
      throw refusal('badName', `The name of ${file} is not UTF-8.`, 'Rename it, or use git itself.');
    const folder = await Promise.all(foldersAbove(file).map((above) => statOf(path.join(top, above))));
    if (!stats || stats.isDirectory() || folder.some((above) => !above?.isDirectory())) continue;
    found.files.push(file);
    found.stamps.push([stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino].join());
  }
  return found;
}

/** The tracked files that lose their changes, with whatever lies where those and the `added` ones are written. */
export async function findOverwritten(
  situation: Situation,
  tracked: Tracked,
  changed: string[],
  added: string[],
): Promise<Overwritten> {
  const { repository } = situation;
  const { keepable, spared } = await sortUntracked(
    situation,
    await findInTheWay(repository, tracked, [...changed, ...added]),
  );
  refuseInTheWay(repository, spared);
  return stampFiles(repository, [...changed, ...keepable]);
}
