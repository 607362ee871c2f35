import { ForgeError } from '@shared/errors';
import type { ExecScope, TreePair } from '@shared/workers/exec';
import { emptyTree, findHead, type Repository } from '../repository/repository';
import { branchRecord } from '../worktree/branch';
import { nameSome } from '../wording';
import { readCommit } from './commits';
import { inProject, type Replay, replay } from './replay';
import { editsBetween } from './tree-edits';

/** A change that has been moved onto a commit, which `baseTree` is the tree of. */
export interface Separated extends TreePair {
  parent: string | null;
}

async function moveOnto(scope: ExecScope, repository: Repository, change: TreePair, onto: string): Promise<Replay> {
  const moved = await replay(scope, repository, change, onto);
  if (moved.conflicts.length > 0) return moved;
  // What only undoes uncommitted work, such as deleting an untracked file, merges cleanly and would be lost.
  const back = await replay(scope, repository, { baseTree: onto, tree: moved.tree }, change.baseTree);
  return { tree: moved.tree, conflicts: [...(await editsBetween(repository.git, back.tree, change.tree)).keys()] };
}

/**
 * Takes a change off the uncommitted work that it started from, and puts it on the commit under that work. Failing
 * that it tries HEAD, because the user may have committed the work since.
 */
export async function separate(scope: ExecScope, repository: Repository, change: TreePair): Promise<Separated> {
  const [record, head] = await Promise.all([branchRecord.read(scope), findHead(repository)]);
  const parents = [record?.head, head?.commit].filter((commit) => typeof commit === 'string');
  let conflicts: string[] = [];
  for (const parent of parents.length > 0 ? new Set(parents) : [null]) {
    const baseTree = parent ? (await readCommit(repository.git, parent)).tree : await emptyTree(repository);
    const moved = await moveOnto(scope, repository, change, baseTree);
    if (moved.conflicts.length === 0) return { parent, baseTree, tree: moved.tree };
    ({ conflicts } = moved);
  }
  const paths = inProject(repository, conflicts);
  const message = `The change cannot be separated from your uncommitted work in ${nameSome(paths)}.`;
  throw new ForgeError('PATCH_CONFLICT', message, {
    detail: 'Nothing was committed. Commit your own work first, reject those files, or apply the change instead.',
    recoverable: true,
    context: { reason: 'uncommittedWork', paths },
  });
}
