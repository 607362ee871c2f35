import fs from 'node:fs/promises';
import path from 'node:path';
import { hasCode } from '@shared/errors';
import type { ExecScope } from '@shared/workers/exec';
import { statOf, unlessMissing } from '../files/entry';
import { openRepository, type Repository } from '../repository/repository';
import { snapshotIndex, worktreeRecord } from './record';

/** A command that is just ending, or a virus scanner, can hold a folder for a moment. */
const REMOVAL_RETRIES = 5;

export function branchOf({ taskId }: ExecScope): string {
  return `forgepilot/${taskId.slice(0, 8)}`;
}

/** As a real path, which the path resolver needs and git records. */
export async function worktreeFolder({ folders }: ExecScope): Promise<string> {
  const parent = path.dirname(folders.worktree);
  await fs.mkdir(parent, { recursive: true, mode: 0o700 });
  return path.join(await fs.realpath(parent), path.basename(folders.worktree));
}

async function makeFoldersWritable(folder: string): Promise<void> {
  await fs.chmod(folder, 0o700);
  for (const entry of await fs.readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await makeFoldersWritable(path.join(folder, entry.name));
  }
}

async function removeFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => fs.rm(folder, { recursive: true, force: true, maxRetries: REMOVAL_RETRIES });
  try {
    await remove();
  } catch (error) {
    // Go and Bazel leave read-only folders.
    if (!hasCode(error, 'EACCES')) throw error;
    await makeFoldersWritable(folder);
    await remove();
  }
}

/** `worktree remove` refuses a half-made worktree, and `worktree prune` would also take the user's unmounted ones. */
async function unregister({ commonDir }: Repository, folder: string): Promise<void> {
  const registry = path.join(commonDir, 'worktrees');
  for (const name of (await unlessMissing(fs.readdir(registry))) ?? []) {
    const gitFile = await unlessMissing(fs.readFile(path.join(registry, name, 'gitdir'), 'utf8'));
    if (gitFile && path.resolve(path.dirname(gitFile.trim())) === folder) await removeFolder(path.join(registry, name));
  }
}

/** Takes away the folder and git's note of it, and leaves the branch. */
export async function clearWorktree(scope: ExecScope, repository: Repository | null): Promise<void> {
  const folder = await worktreeFolder(scope);
  await worktreeRecord.remove(scope);
  await fs.rm(snapshotIndex(scope), { force: true });
  await removeFolder(folder);
  if (repository) await unregister(repository, folder);
}

export async function removeWorktree(scope: ExecScope): Promise<void> {
  const repository = (await statOf(scope.projectPath)) && (await openRepository(scope));
  await clearWorktree(scope, repository);
  if (!repository) return;
  const ref = `refs/heads/${branchOf(scope)}`;
  // A user who has checked the branch out has made it theirs. `branch -D` would also rewrite their config.
  const isInUse = await repository.git.text(['for-each-ref', '--format=%(worktreepath)', ref]);
  if (!isInUse) await repository.git.run(['update-ref', '-d', ref]);
}
