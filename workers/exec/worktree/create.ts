import fs from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TaskBase } from '@shared/domain/vocabulary';
import { Git } from '@shared/node/git';
import type { ExecScope, PinnedBase, Worktree } from '@shared/workers/exec';
import { whileBusy } from '../files/busy';
import { statOf } from '../files/entry';
import { makePrivateFolder } from '../files/task-folder';
import { captureTree, captureUserWork, copyIndex } from '../repository/capture';
import { findHead, openRepository, pinTrees, type Repository } from '../repository/repository';
import { SUBMODULE_MODE } from '../repository/trees';
import { branchOf, claimBranch } from './branch';
import { removeFolder } from './folders';
import { copyIncludedFiles } from './included';
import { copyVersionFiles, mirrorPythonEnvironment } from './python';
import { snapshotIndex, worktreeRecord } from './record';
import { clearWorktree, unregister, worktreeFolder } from './remove';
import { readySlot } from './reset';
import { findFreeSlots, readSlot, type Slot, SLOT_SUFFIX, slotFiles, slotIndex, updateSlot } from './slots';
import { warnOfFilters, warnOfLeftOutWork, warnOfSubmodules } from './warnings';

/** `worktree add` fails when it reads another task's half-written entry, which is whole a moment later. */
const ADD_ATTEMPTS = 4;
const ADD_RETRY_MS = 100;

interface Base {
  commit: string;
  /** The user's last commit, which `commit` is or follows. */
  head: string | null;
  warnings: string[];
}

export async function captureBase(scope: ExecScope, repository: Repository, base: TaskBase): Promise<PinnedBase> {
  const head = await findHead(repository);
  if (head && base === 'head') return { tree: head.tree, head, warnings: [] };
  const { tree, leftOut } = await captureUserWork(scope, repository, '');
  const warnings = await warnOfLeftOutWork(repository, leftOut);
  if (base === 'head') warnings.push('The project has no commit, so the task starts from its files as they are now.');
  return { tree, head, warnings };
}

async function commitBase(scope: ExecScope, repository: Repository, base: TaskBase | PinnedBase): Promise<Base> {
  const { tree, head, warnings } = typeof base === 'string' ? await captureBase(scope, repository, base) : base;
  if (tree === head?.tree) return { commit: head.commit, head: head.commit, warnings };
  const parent = head ? ['-p', head.commit] : [];
  const message = 'Uncommitted work at the start of a ForgePilot task';
  const commit = await repository.git.text(['commit-tree', ...parent, '-m', message, tree]);
  return { commit, head: head?.commit ?? null, warnings };
}

async function register(scope: ExecScope, repository: Repository, folder: string, base: Base): Promise<void> {
  const onBranch = (await claimBranch(scope, repository, base)) ? ['-B', branchOf(scope)] : ['--detach'];
  for (let attempt = 1; ; attempt++) {
    try {
      await repository.git.run(['worktree', 'add', '--no-checkout', ...onBranch, folder, base.commit]);
      return;
    } catch (error) {
      if (attempt === ADD_ATTEMPTS) throw error;
      await removeFolder(folder);
      await unregister(repository, folder);
      await sleep(ADD_RETRY_MS * attempt);
    }
  }
}

/** Puts the slot's files in the place of the empty worktree, so that git's own state of it is new for each task. */
async function moveIn(scope: ExecScope, slot: Slot, folder: string): Promise<void> {
  const index = await Git.in(folder, scope.env).text(['rev-parse', '--path-format=absolute', '--git-path', 'index']);
  await makePrivateFolder(scope.folders.task);
  await Promise.all([index, snapshotIndex(scope)].map((copy) => copyIndex(slotIndex(slot), copy)));
  await whileBusy(() => fs.rename(path.join(folder, '.git'), path.join(slotFiles(slot), '.git')));
  await fs.rmdir(folder);
  await whileBusy(() => fs.rename(slotFiles(slot), folder));
}

/** A file committed against its own attributes reads back changed, and must not look like the task's doing. */
function readBack(scope: ExecScope, repository: Repository, folder: string): Promise<string> {
  return captureTree(scope, {
    git: repository.git.withWorkTree(folder),
    seed: snapshotIndex(scope),
    updatesSeed: true,
    within: { tracked: repository.prefix, untracked: null },
    admit: () => Promise.resolve([]),
  });
}

export async function createWorktree(
  scope: ExecScope,
  base: TaskBase | PinnedBase,
): Promise<{ worktree: Worktree; warnings: string[] }> {
  const folder = await worktreeFolder(scope);
  const [made, held] = await Promise.all([worktreeRecord.read(scope), readSlot(folder + SLOT_SUFFIX)]);
  if (made?.worktree.path === folder && held?.record.state !== 'used' && (await statOf(folder))) {
    // The new date keeps it from whoever has just taken it for an orphan.
    if (held) await updateSlot(held, {});
    return { worktree: made.worktree, warnings: made.warnings };
  }

  const repository = await openRepository(scope);
  await clearWorktree(scope, repository, false);
  const free = await findFreeSlots(scope);
  const committing = commitBase(scope, repository, base);
  const baseCommit = committing.then(({ commit }) => commit);
  const readying = readySlot(scope, repository, { folder: folder + SLOT_SUFFIX, tree: baseCommit, free });
  const registering = committing.then((start) => register(scope, repository, folder, start).then(() => start));
  // Nothing may still be at work when a failure leads to another attempt.
  await Promise.allSettled([baseCommit, registering, readying]);
  const [{ warnings }, { slot, items, warnings: ofDependencies }] = await Promise.all([registering, readying]);
  await moveIn(scope, slot, folder);
  const [baseTree, ofFilters] = await Promise.all([
    readBack(scope, repository, folder),
    warnOfFilters(repository, items),
  ]);
  await pinTrees(scope, repository, [baseTree]);
  const worktree = { path: folder, root: path.resolve(folder, repository.prefix), branch: branchOf(scope), baseTree };
  await fs.mkdir(worktree.root, { recursive: true });

  const submodules = items.filter((item) => item.mode === SUBMODULE_MODE).map((item) => item.path);
  const included = await copyIncludedFiles(repository, folder);
  warnings.push(
    ...warnOfSubmodules(submodules),
    ...ofFilters,
    ...ofDependencies,
    ...(await mirrorPythonEnvironment(scope, repository, worktree)),
    ...included.warnings,
  );
  const byProducts = await copyVersionFiles(
    repository,
    worktree,
    items.map((item) => item.path),
  );
  await updateSlot(slot, { state: 'inUse' });
  await worktreeRecord.write(scope, {
    worktree,
    warnings,
    submodules,
    written: [],
    byProducts,
    included: included.files,
    checkStarted: false,
  });
  return { worktree, warnings };
}
