import { shownPaths } from '@shared/domain/shown-paths';
import type { ExecScope, TreePair } from '@shared/workers/exec';
import { editTree } from '../branches/tree-edits';
import type { Repository } from '../repository/repository';
import { listTree } from '../repository/trees';
import { refusal, refuseSensitive, resolveFile } from '../tools/workspace';
import { captureChange } from '../worktree/snapshot';

/** More than the parts of one review can show. */
const MAX_FILES = 200;

/** The user's files without and with what lies at the path, so that all of it is reviewed as if it were new. */
export async function treesOfPath(scope: ExecScope, repository: Repository, given: string): Promise<TreePair> {
  const { git, prefix } = repository;
  const file = await resolveFile(scope, given);
  refuseSensitive(scope, file);
  const { tree } = await captureChange(scope, repository);
  const within = prefix + (file.relative === '.' ? '' : file.relative);
  const isShown = shownPaths(scope.shown?.paths);
  const items = await listTree(git, ['-r', tree, ...(within ? ['--', within] : [])], /^\d+ blob /);
  const files = items.map(({ path }) => path).filter((path) => isShown(path.slice(prefix.length)));
  if (files.length === 0) {
    const detail = 'Name a file or a folder, from the root of the project. Ignored and hidden files are not reviewed.';
    throw refusal(`There is nothing to review at "${file.relative}".`, detail);
  }
  if (files.length > MAX_FILES)
    throw refusal(`"${file.relative}" holds ${files.length} files.`, `Name a folder with at most ${MAX_FILES}.`);
  return { baseTree: await editTree(scope, git, tree, new Map(files.map((path) => [path, null]))), tree };
}
