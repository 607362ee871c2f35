import fs from 'node:fs/promises';
import path from 'node:path';
import type { ExecScope } from '@shared/workers/exec';
import {
  type Entry,
  foldersAbove,
  removeEmptyFolders,
  sameContent,
  statOf,
  temporaryNames,
  writeEntry,
} from '../files/entry';
import { requireProjectFolder } from '../repository/repository';
import {
  type Journal,
  loadTransaction,
  readJournal,
  storeTransaction,
  type Transaction,
  writeJournal,
} from './journal';
import { mergeMode } from './merge';
import { readPlace } from './place';
import { conflict } from './plan';
import { type Step, writesOf } from './step';

const underWay = new Set<Promise<void>>();

async function put(root: string, file: string, entry: Entry | null): Promise<void> {
  await (entry ? writeEntry(path.join(root, file), entry, 'apply') : fs.unlink(path.join(root, file)));
}

export async function findNewFolders(root: string, steps: Step[]): Promise<string[]> {
  const needed = [...new Set(steps.flatMap(({ to, after }) => (after ? foldersAbove(to) : [])))];
  const found = await Promise.all(needed.map((folder) => statOf(path.join(root, folder))));
  return needed.filter((_, index) => !found[index]?.isDirectory());
}

/** Takes back the writes that are still as we left them. Anything else at those paths is the user's, and stays. */
async function undo(root: string, { steps, newFolders }: Transaction): Promise<void> {
  const writes = writesOf(steps).reverse();
  for (const folder of new Set(writes.map((write) => path.posix.dirname(write.path)))) {
    const temporary = path.posix.join(folder, temporaryNames.apply);
    const leftover = await readPlace(root, temporary);
    if (leftover && leftover !== 'blocked') await put(root, temporary, null);
  }
  const takeBack = async (removals: boolean): Promise<void> => {
    for (const { path: file, before, after } of writes.filter((write) => !write.after === removals)) {
      const present = await readPlace(root, file);
      if (present === 'blocked' || !sameContent(present, after)) continue;
      await put(
        root,
        file,
        present && after && before ? { ...before, mode: mergeMode(present, after, before) } : before,
      );
    }
  };
  await takeBack(false);
  await removeEmptyFolders(root, newFolders);
  await takeBack(true);
}

/** The journal, once any half-made transaction is undone. */
export async function recoverJournal(scope: ExecScope): Promise<Journal> {
  const journal = await readJournal(scope);
  if (!journal.pending) return journal;
  await requireProjectFolder(scope);
  await undo(scope.projectPath, await loadTransaction(scope, journal.pending));
  const recovered = { ...journal, pending: null };
  await writeJournal(scope, recovered);
  return recovered;
}

export async function perform(root: string, steps: Step[], mayRemove: (folder: string) => boolean): Promise<void> {
  const writes = writesOf(steps);
  const written = new Set(writes.map((write) => write.path));
  for (const { path: file, before, after } of writes) {
    // The user may have saved the file since it was merged.
    const present = await readPlace(root, file);
    if (present === 'blocked' || !sameContent(present, before)) throw conflict([file]);
    await put(root, file, after);
    if (after) continue;
    const folders = foldersAbove(file);
    const becomesFile = folders.findIndex((folder) => written.has(folder));
    if (becomesFile >= 0) await removeEmptyFolders(root, folders.slice(becomesFile));
  }
  // Only at the end, so that a folder that is emptied and refilled stays the one that the user's shell is in.
  const emptied = writes.flatMap((write) => (write.after ? [] : foldersAbove(write.path)));
  await removeEmptyFolders(root, emptied.filter(mayRemove));
}

async function makeAllOrNone(
  scope: ExecScope,
  steps: Step[],
  state: Journal['state'],
  mayRemove: (folder: string) => boolean,
): Promise<void> {
  const root = scope.projectPath;
  const pending = await storeTransaction(scope, { steps, newFolders: await findNewFolders(root, steps) });
  await writeJournal(scope, { ...(await readJournal(scope)), pending });
  try {
    await perform(root, steps, mayRemove);
    await writeJournal(scope, { state, last: pending, pending: null });
  } catch (error) {
    await recoverJournal(scope);
    throw error;
  }
}

/** Makes all of the steps or none, and leaves the journal in `state`. `mayRemove` chooses among emptied folders. */
export function transact(...request: Parameters<typeof makeAllOrNone>): Promise<void> {
  const transaction = makeAllOrNone(...request).finally(() => underWay.delete(transaction));
  underWay.add(transaction);
  return transaction;
}

/** An orderly exit waits for this, or the user's files would stay half-written until the next start. */
export async function finishTransactions(): Promise<void> {
  while (underWay.size > 0) await Promise.allSettled(underWay);
}
