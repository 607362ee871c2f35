import type { ExecScope, TreePair } from '@shared/workers/exec';
import { mergeEntries } from '../apply/merge';
import type { Entry } from '../files/entry';
import { diffTrees } from '../repository/diff';
import type { Repository } from '../repository/repository';
import { LINK_MODE, readBlob, SUBMODULE_MODE, type TreeItem } from '../repository/trees';
import { editsBetween, editTree, findDisplaced, storeBlob, type TreeEdits } from './tree-edits';

type Item = Omit<TreeItem, 'path'>;

export interface Replay {
  /** Of no use where there are conflicts. */
  tree: string;
  /** Counted from the top of the tree. */
  conflicts: string[];
}

const isSame = (one: Item | null, other: Item | null): boolean => one?.id === other?.id && one?.mode === other?.mode;

async function mergeItems(
  scope: ExecScope,
  { git }: Repository,
  ...[present, before, after]: [Item | null, Item | null, Item | null]
): Promise<Item | null | 'conflict'> {
  if (isSame(present, before) || isSame(present, after)) return after;
  if (!present || !before || !after || present.mode === SUBMODULE_MODE) return 'conflict';
  const load = async ({ mode, id }: Item): Promise<Entry> => ({
    kind: mode === LINK_MODE ? 'link' : 'file',
    bytes: await readBlob(git, id),
    mode: 0,
  });
  const merged = await mergeEntries(scope, await load(present), await load(before), await load(after));
  if (!merged) return 'conflict';
  return {
    mode: before.mode === after.mode ? present.mode : after.mode,
    id: await storeBlob(scope, git, merged.bytes),
  };
}

/**
 * Makes a change on another tree, three-way, among git's objects alone. `git merge-tree` can be given a base only from
 * git 2.40 on, and would run the merge drivers that the repository defines.
 */
export async function replay(
  scope: ExecScope,
  repository: Repository,
  change: TreePair,
  onto: string,
): Promise<Replay> {
  if (onto === change.baseTree) return { tree: change.tree, conflicts: [] };
  const { git } = repository;
  const theirs = await editsBetween(git, change.baseTree, onto);
  const edits: TreeEdits = new Map();
  const conflicts: string[] = [];
  for (const { before, after } of await diffTrees(repository, change)) {
    const [from, to] = [(before ?? after)?.path ?? '', (after ?? before)?.path ?? ''];
    const atSource = theirs.has(from) ? (theirs.get(from) ?? null) : before;
    const occupant = from === to ? null : (theirs.get(to) ?? null);
    // A file that is at its new path and no longer at its old one has been renamed there too.
    const merged =
      atSource && occupant ? 'conflict' : await mergeItems(scope, repository, occupant ?? atSource, before, after);
    if (merged === 'conflict') conflicts.push(to);
    else edits.set(from, edits.get(from) ?? null).set(to, merged);
  }
  const tree = await editTree(scope, git, onto, edits);
  return { tree, conflicts: [...conflicts, ...(await findDisplaced(git, onto, tree, edits))] };
}

export function inProject({ prefix }: Repository, paths: string[]): string[] {
  return paths.map((file) => (file.startsWith(prefix) ? file.slice(prefix.length) : file));
}
