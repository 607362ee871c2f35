import type { Selection } from '@shared/domain/changes';
import { ForgeError } from '@shared/errors';
import type { ExecScope, TreePair } from '@shared/workers/exec';
import { diffTrees } from '../repository/diff';
import { spliceHunks } from '../repository/hunks';
import type { Repository } from '../repository/repository';
import { readBlob } from '../repository/trees';
import { nameSome } from '../wording';
import { inProject } from './replay';
import { editTree, findDisplaced, storeBlob, type TreeEdits } from './tree-edits';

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
  const tree = await editTree(scope, git, request.baseTree, edits);
  const paths = inProject(repository, await findDisplaced(git, request.baseTree, tree, edits));
  if (paths.length === 0) return tree;
  throw new ForgeError('INVALID_INPUT', `An accepted file needs the place of ${nameSome(paths)}, which is to stay.`, {
    detail: 'Accept that deletion too, or reject the file that takes its place.',
    context: { paths },
  });
}
