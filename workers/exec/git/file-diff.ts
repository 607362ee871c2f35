import fs from 'node:fs/promises';
import path from 'node:path';
import type { DiffPage } from '@shared/domain/git';
import { ForgeError } from '@shared/errors';
import type { DiffQuery, GitScope } from '@shared/workers/exec-git';
import { decode } from '../browsing/encodings';
import { readEntry, statOf, unlessMissing } from '../files/entry';
import { MAX_SIDE_BYTES } from '../repository/patches';
import type { Repository } from '../repository/repository';
import { findInTree, FOLDER_MODE, readBlob, SUBMODULE_MODE } from '../repository/trees';
import { findCommit, fromTop, openCheckout, requireCommit } from './checkout';
import { digest, listMoved, parseCursor, Recent } from './pages';

type Side = Buffer | DiffPage['notShown'];
type Sides = Omit<DiffPage, 'next'>;

/** Of each side. Two such pieces of Chinese text are 60 KB. */
const PIECE_LENGTH = 10_000;
const recent = new Recent<Sides>(4);

async function readObject({ git }: Repository, item?: { mode: string; id: string }): Promise<Side> {
  if (!item || item.mode === FOLDER_MODE) return null;
  if (item.mode === SUBMODULE_MODE) return 'repository';
  return Number(await git.text(['cat-file', '-s', item.id])) > MAX_SIDE_BYTES ? 'tooLarge' : readBlob(git, item.id);
}

async function inCommit(repository: Repository, commit: string | null, file: string): Promise<Side> {
  return commit ? readObject(repository, await findInTree(repository.git, commit, file)) : null;
}

/** For a file in conflict, the version of the branch that is checked out. */
async function inIndex(repository: Repository, file: string): Promise<Side> {
  const lines = await repository.git.list(['ls-files', '-z', '--stage', '--', file]);
  const matches = lines.map((line) => /^(\d+) (\w+) [02]\t(.*)$/s.exec(line));
  const [, mode, id] = matches.find((match) => match?.[3] === file) ?? [];
  return readObject(repository, mode && id ? { mode, id } : undefined);
}

async function onDisk({ top }: Repository, file: string): Promise<Side> {
  const place = path.join(top, file);
  // To git, a file behind a linked folder is not there.
  if ((await unlessMissing(fs.realpath(path.dirname(place)))) !== path.dirname(place)) return null;
  const stats = await statOf(place);
  if (stats?.isDirectory()) return (await statOf(path.join(place, '.git'))) && 'repository';
  return stats && stats.size > MAX_SIDE_BYTES ? 'tooLarge' : ((await readEntry(place))?.bytes ?? null);
}

async function readSides(repository: Repository, query: DiffQuery): Promise<Side[]> {
  const [file, former] = [fromTop(repository, query.path), fromTop(repository, query.from ?? query.path)];
  if (/(^|[/\\])\.git([/\\]|$)/i.test(file))
    throw new ForgeError('INVALID_INPUT', `${query.path} belongs to git itself.`);
  if (query.of === 'unstaged') return Promise.all([inIndex(repository, former), onDisk(repository, file)]);
  if (query.of === 'staged') {
    return Promise.all([inCommit(repository, await findCommit(repository, 'HEAD'), former), inIndex(repository, file)]);
  }
  const [commit, parent] = await Promise.all([
    requireCommit(repository, query.of),
    findCommit(repository, `${query.of}^`),
  ]);
  return Promise.all([inCommit(repository, parent, former), inCommit(repository, commit, file)]);
}

function pieceAt({ before, after, notShown, stamp }: Sides, offset: number): DiffPage {
  const end = offset + PIECE_LENGTH;
  const next = end < Math.max(before?.length ?? 0, after?.length ?? 0) ? `${stamp}:${end}` : null;
  return {
    before: before?.slice(offset, end) ?? null,
    after: after?.slice(offset, end) ?? null,
    notShown,
    stamp,
    next,
  };
}

export async function readDiff(scope: GitScope, query: DiffQuery): Promise<DiffPage> {
  const read = await readSides(await openCheckout(scope), query);
  const texts = read.map((side) => (Buffer.isBuffer(side) ? (decode(side) ?? 'binary') : side));
  const notShown = texts.find((side) => typeof side === 'string') ?? null;
  const [before = null, after = null] = notShown
    ? []
    : texts.map((side) => (typeof side === 'object' ? side?.text : null));
  const sides = { before, after, notShown, stamp: digest(JSON.stringify([before, after, notShown])) };
  const page = pieceAt(sides, 0);
  if (page.next) recent.set(sides.stamp + scope.projectPath, sides);
  return page;
}

export function readDiffPage(scope: GitScope, cursor: string): DiffPage {
  const { list, offset } = parseCursor(cursor);
  const sides = recent.get(list + scope.projectPath);
  if (!sides) throw listMoved();
  return pieceAt(sides, offset);
}
