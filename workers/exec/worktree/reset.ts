import { createHash } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { ForgeError } from '@shared/errors';
import type { Git } from '@shared/node/git';
import type { ExecScope } from '@shared/workers/exec';
import { foldersAbove, removeEmptyFolders, statOf } from '../files/entry';
import type { Repository } from '../repository/repository';
import { listTree, type TreeItem } from '../repository/trees';
import { removeFolder } from './folders';
import { findNodeModules, type NodeModules, syncNodeModules } from './node-modules';
import { createSlot, deleteSlot, type Slot, slotFiles, slotIndex, slotStamps, takeFreeSlot } from './slots';
import { saveStamps, sweep, takeStamps } from './sweep';

const checkoutSettings = {
  'checkout.workers': '0',
  // The change time is the one stamp that a program cannot set back after it has written a file.
  'core.trustctime': 'true',
  'core.checkStat': 'default',
};
const SETTINGS_THAT_SHAPE_FILES = '^(core\\.(autocrlf|eol|symlinks|attributesfile|sparsecheckout.*)|filter\\..*)$';

/** All that making a worktree needs to know of a tree: its folders and submodules, and files of these names. */
const LANDMARKS = /^(040000|160000)|(\.gitattributes|__init__\.py|node_modules)$/;

const ending = new AbortController();

interface SlotRequest {
  folder: string;
  /** It may still be in the making, because clearing a used slot does not need it. */
  tree: Promise<string>;
  /** The slots to try, in order. */
  free: Slot[];
}

export interface ReadySlot {
  slot: Slot;
  /** The tree's `LANDMARKS`. */
  items: TreeItem[];
  warnings: string[];
  /** Whether the next reset may go without a sweep, if no task uses the slot before it. */
  isClean: boolean;
}

/** Git does not write a file again when only the rules for writing it have changed, such as those for line ends. */
async function describeRules({ git, gitDir, commonDir }: Repository, items: TreeItem[]): Promise<string> {
  const ruleFiles = [path.join(commonDir, 'info', 'attributes'), path.join(gitDir, 'info', 'sparse-checkout')];
  const rules = await Promise.all([
    git.text(['config', '--get-regexp', SETTINGS_THAT_SHAPE_FILES], { accepts: (exitCode) => exitCode === 1 }),
    ...ruleFiles.map((file) => fs.readFile(file, 'latin1').catch(() => '')),
  ]);
  const attributes = items.filter((item) => item.path.endsWith('.gitattributes'));
  return createHash('sha256')
    .update(JSON.stringify([gitDir, rules, attributes]))
    .digest('hex');
}

function gitIn(slot: Slot, { git }: Repository): Git {
  return git
    .withWorkTree(slotFiles(slot))
    .withSettings(checkoutSettings)
    .withSignal(ending.signal)
    .withVariables({ GIT_INDEX_FILE: slotIndex(slot), GIT_LFS_SKIP_SMUDGE: '1' });
}

/** Leaves the files of the last checkout and the copied dependencies, which are both compared afterwards. */
async function removeTraces(slot: Slot, repository: Repository, folderMode: number): Promise<void> {
  const entries = await gitIn(slot, repository).list(['ls-files', '-z', '-t']);
  // "S" marks a file outside a sparse checkout.
  const files = entries.filter((entry) => !entry.startsWith('S')).map((entry) => entry.slice(2));
  const stamps = await takeStamps(slotStamps(slot));
  await sweep(slotFiles(slot), { files, whole: Object.keys(slot.record.dependencies), folderMode, stamps });
}

async function emptySlot(slot: Slot, rules: string): Promise<void> {
  await removeFolder(slotFiles(slot));
  await fs.rm(slotIndex(slot), { force: true });
  await fs.mkdir(slotFiles(slot));
  const { mode } = await fs.lstat(slotFiles(slot));
  Object.assign(slot.record, { checkout: { rules, folderMode: mode }, dependencies: {} });
}

/** Returns whether there were any. Tracked files may have gone with them. */
async function dropUnwantedModules(slot: Slot, modules: NodeModules[]): Promise<boolean> {
  const wanted = new Set(modules.filter(({ isTracked }) => !isTracked).map((folder) => folder.path));
  const copies = Object.entries(slot.record.dependencies);
  for (const [folder] of copies.filter(([folder]) => !wanted.has(folder))) {
    await removeFolder(path.join(slotFiles(slot), folder));
    await removeEmptyFolders(slotFiles(slot), foldersAbove(folder));
  }
  slot.record.dependencies = Object.fromEntries(copies.filter(([folder]) => wanted.has(folder)));
  return copies.some(([folder]) => !wanted.has(folder));
}

async function resetSlot(
  scope: ExecScope,
  slot: Slot,
  repository: Repository,
  tree: Promise<string>,
): Promise<ReadySlot> {
  const { state, checkout } = slot.record;
  const isUsable = checkout && (await statOf(slotFiles(slot)))?.isDirectory() && (await statOf(slotIndex(slot)));
  const checkOut = async (): Promise<unknown> =>
    gitIn(slot, repository).run(['read-tree', '--reset', '-u', await tree]);
  const surveying = tree.then(async (id) => {
    const items = await listTree(repository.git, ['-r', '-t', id], LANDMARKS);
    return { items, modules: findNodeModules(repository, items), rules: await describeRules(repository, items) };
  });
  // It does not wait for the survey, which seldom finds a reason to check out again.
  const resetting = (async (): Promise<void> => {
    if (!isUsable) return;
    if (state !== 'clean') await removeTraces(slot, repository, checkout.folderMode);
    await checkOut();
  })();
  await Promise.allSettled([surveying, resetting]);
  const [{ items, modules, rules }] = await Promise.all([surveying, resetting]);

  const startsAnew = !isUsable || rules !== checkout.rules;
  if (startsAnew) await emptySlot(slot, rules);
  if ((await dropUnwantedModules(slot, modules)) || startsAnew) await checkOut();
  const warnings = await syncNodeModules(repository, slot, modules, scope.isGuest);
  // What was copied into a tracked `node_modules` is in no record, so only a full sweep can take it out again.
  const isClean = modules.every(({ isTracked }) => !isTracked);
  await saveStamps(slotStamps(slot), slotFiles(slot), isClean ? items : []);
  return { slot, items, warnings, isClean };
}

/** Puts a slot at `folder` that holds exactly `tree` and the dependencies: a free one if it can, else a new one. */
export async function readySlot(scope: ExecScope, repository: Repository, request: SlotRequest): Promise<ReadySlot> {
  const { folder, tree, free } = request;
  const taken = await takeFreeSlot(scope, free, folder);
  if (taken) {
    try {
      return await resetSlot(scope, taken, repository, tree);
    } catch {
      // Any other cause than these two and the slot itself comes again below.
      ending.signal.throwIfAborted();
      await tree;
      await deleteSlot(folder);
    }
  }
  return resetSlot(scope, await createSlot(scope, folder), repository, tree);
}

/** Git would otherwise outlive the worker, and go on checking out. */
export function stopCheckouts(): void {
  ending.abort(new ForgeError('CANCELLED', 'The checkout was stopped.', { recoverable: true }));
}
