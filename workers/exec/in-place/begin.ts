import type { ExecScope, Worktree } from '@shared/workers/exec';
import { captureUserWork } from '../repository/capture';
import { openRepository, pinTrees } from '../repository/repository';
import { worktreeRecord } from '../worktree/record';

/** Makes the user's folder the task's workspace. It writes nothing there. */
export async function beginInPlace(scope: ExecScope): Promise<Worktree> {
  const repository = await openRepository(scope);
  const { tree: baseTree } = await captureUserWork(scope, repository, repository.prefix);
  await pinTrees(scope, repository, [baseTree]);
  const worktree: Worktree = { path: repository.top, root: scope.projectPath, branch: '', baseTree, inPlace: true };
  const noPaths = { submodules: [], written: [], byProducts: [], included: [] };
  await worktreeRecord.write(scope, { worktree, warnings: [], ...noPaths, checkStarted: false });
  return worktree;
}
