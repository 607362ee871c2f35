import type { Selection } from '@shared/domain/changes';
import type { ExecScope, TreePair } from '@shared/workers/exec';
import { diffTrees } from '../repository/diff';
import { spliceHunks } from '../repository/hunks';
import type { Repository } from '../repository/repository';
import { readBlob } from '../repository/trees';
import { editTree, storeBlob, type TreeEdits } from './tree-edits';

/** The base with only the selected part of the change. */
export async function acceptedTree(
  scope: ExecScope,
  repository: Repository,
  request: TreePair & Selection,
): Promise<string> {
  if (!request.files && !request.hunks) return request.tree;
  const { git } = repository;
  const [files, hunks] = [new Set(request.files), new Set(request.hunks)];
  const edits: TreeEdits = new Map();
  for (const diff of await diffTrees(repository, request)) {
    const { change, before, after } = diff;
    const isWhole = files.has(change.path);
    if (!isWhole && !change.hunks.some(({ id }) => hunks.has(id))) continue;
    if (before && !edits.has(before.path)) edits.set(before.path, null);
    if (!after) continue;
    const part = before && !isWhole && spliceHunks(await readBlob(git, before.id), diff, hunks);
    edits.set(after.path, part ? { mode: after.mode, id: await storeBlob(scope, git, part) } : after);
  }
  return editTree(scope, git, request.baseTree, edits);
}
