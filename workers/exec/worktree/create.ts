import fs from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TaskBase } from '@shared/domain/vocabulary';
import { Git } from '@shared/node/git';
import type { ExecScope, Worktree } from '@shared/workers/exec';
import { statOf } from '../files/entry';
import { makePrivateFolder } from '../files/task-folder';
import { captureTree, captureUserWork, copyIndex } from '../repository/capture';
import { findHead, openRepository, pinTrees, type Repository } from '../repository/repository';
import { FOLDER_MODE, listTree, SUBMODULE_MODE } from '../repository/trees';
import { copyNodeModules } from './node-modules';
import { copyVersionFiles, mirrorPythonEnvironment } from './python';
import { snapshotIndex, worktreeRecord } from './record';
import { branchOf, clearWorktree, worktreeFolder } from './remove';
import { warnOfFilters, warnOfLeftOutWork, warnOfSubmodules } from './warnings';

/** `worktree add` fails when it reads another task's half-written entry, which is whole a moment later. */
const ADD_ATTEMPTS = 4;
const ADD_RETRY_MS = 100;

interface Base {
  commit: string;
  warnings: string[];
}

async function commitBase(scope: ExecScope, repository: Repository, base: TaskBase): Promise<Base> {
  const head = await findHead(repository);
  if (head && base === 'head') return { commit: head.commit, warnings: [] };
  const { tree, leftOut } = await captureUserWork(scope, repository, '');
  const warnings = await warnOfLeftOutWork(repository, leftOut);
  if (base === 'head') warnings.push('The project has no commit, so the task starts from its files as they are now.');
  if (tree === head?.tree) return { commit: head.commit, warnings };
  const parent = head ? ['-p', head.commit] : [];
  const message = 'Uncommitted work at the start of a ForgePilot task';
  return { commit: await repository.git.text(['commit-tree', ...parent, '-m', message, tree]), warnings };
}

async function register(scope: ExecScope, repository: Repository, folder: string, commit: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    await clearWorktree(scope, repository);
    try {
      await repository.git.run(['worktree', 'add', '--no-checkout', '-B', branchOf(scope), folder, commit]);
      return;
    } catch (error) {
      if (attempt === ADD_ATTEMPTS) throw error;
      await sleep(ADD_RETRY_MS * attempt);
    }
  }
}

/** Returns the tree that the files give when read back. */
async function checkOut(scope: ExecScope, repository: Repository, folder: string): Promise<string> {
  const git = await Git.in(folder, scope.env)
    .withSettings({ 'checkout.workers': '0' })
    .withVariables({ GIT_LFS_SKIP_SMUDGE: '1' })
    .withoutRepositoryFilters();
  await git.run(['read-tree', '--reset', '-u', 'HEAD']);
  const index = await git.text(['rev-parse', '--path-format=absolute', '--git-path', 'index']);
  await makePrivateFolder(scope.folders.task);
  await copyIndex(index, snapshotIndex(scope));
  // A file committed against its own attributes reads back changed, and must not look like the task's doing.
  return captureTree(scope, {
    git: repository.git.withWorkTree(folder),
    seed: snapshotIndex(scope),
    updatesSeed: true,
    within: { tracked: repository.prefix, untracked: repository.prefix },
    admit: () => Promise.resolve([]),
  });
}

export async function createWorktree(
  scope: ExecScope,
  base: TaskBase,
): Promise<{ worktree: Worktree; warnings: string[] }> {
  const made = await worktreeRecord.read(scope);
  if (made && (await statOf(made.worktree.path))) return { worktree: made.worktree, warnings: made.warnings };

  const repository = await openRepository(scope);
  const folder = await worktreeFolder(scope);
  const { commit, warnings } = await commitBase(scope, repository, base);
  await register(scope, repository, folder, commit);
  const baseTree = await checkOut(scope, repository, folder);
  await pinTrees(scope, repository, [baseTree]);
  const worktree = { path: folder, root: path.resolve(folder, repository.prefix), branch: branchOf(scope), baseTree };
  await fs.mkdir(worktree.root, { recursive: true });

  const items = await listTree(repository.git, ['-r', '-t', baseTree]);
  const pathsWith = (mode: string): string[] => items.filter((item) => item.mode === mode).map((item) => item.path);
  const submodules = pathsWith(SUBMODULE_MODE);
  warnings.push(
    ...warnOfSubmodules(submodules),
    ...(await warnOfFilters(repository, items)),
    ...(await copyNodeModules(repository, worktree, pathsWith(FOLDER_MODE))),
    ...(await mirrorPythonEnvironment(scope, repository, worktree)),
  );
  await worktreeRecord.write(scope, {
    worktree,
    warnings,
    submodules,
    written: [],
    byProducts: await copyVersionFiles(
      repository,
      worktree,
      items.map((item) => item.path),
    ),
    checkStarted: false,
  });
  return { worktree, warnings };
}
