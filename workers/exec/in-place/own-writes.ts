import fs from 'node:fs/promises';
import path from 'node:path';
import { Git } from '@shared/node/git';
import type { ExecScope } from '@shared/workers/exec';
import { loadTransaction, readJournal, type StoredTransaction, storeTransaction, writeJournal } from '../apply/journal';
import { isText, mergeEntries, mergeMode } from '../apply/merge';
import { readPlace } from '../apply/place';
import type { Step, Write } from '../apply/step';
import { recoverJournal } from '../apply/transaction';
import { type Entry, foldersAbove, sameContent, statOf } from '../files/entry';
import { taskRecord, withScratchFolder } from '../files/task-folder';
import { takeOut } from './take-out';

// A task that works in place keeps its writes in the apply journal, as one transaction that grows. Rollback, its preview
// and its undoing then need nothing of their own.

/** The files that a tool is about to write, as they were. Their `after` is not known yet. */
const announced = taskRecord<StoredTransaction>('announced.json');

export function sameEntry(one: Entry | null, other: Entry | null): boolean {
  return sameContent(one, other) && one?.mode === other?.mode;
}

/** Null also where a folder or a link is in the way: the file is then not there. */
export async function readPresent({ projectPath }: ExecScope, file: string): Promise<Entry | null> {
  const present = await readPlace(projectPath, file);
  return present === 'blocked' ? null : present;
}

/** What the task has done to each file, or to those named. */
export async function ownSteps(scope: ExecScope, files?: string[]): Promise<Step[]> {
  const named = files && new Set(files);
  const steps = (await readJournal(scope)).last.steps.filter(({ to }) => !named || named.has(to));
  return (await loadTransaction(scope, { steps, newFolders: [] })).steps;
}

function mergeInFavourOfFirst(scope: ExecScope, sides: Entry[]): Promise<Buffer> {
  return withScratchFolder(scope, async (scratch) => {
    const names = sides.map((_, side) => String(side));
    await Promise.all(sides.map(({ bytes }, side) => fs.writeFile(path.join(scratch, String(side)), bytes)));
    return (await Git.in(scratch, scope.env).run(['merge-file', '--stdout', '--ours', ...names])).stdout;
  });
}

/** The present file with the task's change taken out. Whatever the user has edited since is theirs, and stays in. */
export async function withoutTask(
  scope: ExecScope,
  { before, after }: Step,
  present: Entry | null,
): Promise<Entry | null> {
  if (!present || !after || !before) return sameContent(present, after) ? before : present;
  const sides = [present, after, before];
  const merged = await mergeEntries(scope, present, after, before);
  if (merged || !sides.every(isText)) return merged ?? present;
  const bytes = takeOut(present.bytes, before.bytes, after.bytes) ?? (await mergeInFavourOfFirst(scope, sides));
  return { kind: 'file', bytes, mode: mergeMode(present, after, before) };
}

/**
 * Adds writes to the journal. After a crash they may be in it already, which looks just like a write that has undone
 * the user's edits since the task's last one. So only a caller that cannot tell may pass `mayBeRecorded`.
 */
export async function recordWrites(
  scope: ExecScope,
  writes: Write[],
  newFolders: string[],
  { mayBeRecorded = false } = {},
): Promise<void> {
  const made = writes.filter(({ before, after }) => !sameEntry(before, after));
  if (made.length === 0) return;
  const { last } = await recoverJournal(scope);
  const files = made.map((write) => write.path);
  const earlier = new Map((await ownSteps(scope, files)).map((step) => [step.to, step]));
  const steps: Step[] = [];
  for (const { path: file, before: found, after } of made) {
    const step = earlier.get(file);
    const isRecorded = mayBeRecorded && step && sameEntry(step.after, after);
    const before = isRecorded ? step.before : step ? await withoutTask(scope, step, found) : found;
    if (!sameEntry(before, after)) steps.push({ from: file, to: file, before, after });
  }
  const kept = last.steps.filter(({ to }) => !earlier.has(to));
  const stored = await storeTransaction(scope, { steps, newFolders: [] });
  const grown = { steps: [...kept, ...stored.steps], newFolders: [...new Set([...last.newFolders, ...newFolders])] };
  await writeJournal(scope, { state: 'applied', last: grown, pending: null });
}

/** The file's bytes are on disk in the data folder before this returns, so no crash can come between. */
export async function saveBeforeWrite(scope: ExecScope, file: string): Promise<void> {
  const { steps, newFolders } = (await announced.read(scope)) ?? { steps: [], newFolders: [] };
  if (steps.some(({ to }) => to === file)) return;
  const step = { from: file, to: file, before: await readPresent(scope, file), after: null };
  const stored = await storeTransaction(scope, { steps: [step], newFolders: [] });
  for (const folder of foldersAbove(file)) {
    if (!(await statOf(path.join(scope.projectPath, folder)))) newFolders.push(folder);
  }
  await announced.write(scope, { steps: [...steps, ...stored.steps], newFolders });
}

/** Records what became of the files that were saved before a write. */
export async function settleWrites(scope: ExecScope, { mayBeRecorded = true } = {}): Promise<void> {
  const stored = scope.worktree?.inPlace && (await announced.read(scope));
  if (!stored) return;
  const writes: Write[] = [];
  for (const { to, before } of (await loadTransaction(scope, stored)).steps) {
    writes.push({ path: to, before, after: await readPresent(scope, to) });
  }
  await recordWrites(scope, writes, stored.newFolders, { mayBeRecorded });
  await announced.remove(scope);
}

export async function recordingWrites<Value>(scope: ExecScope, work: () => Promise<Value>): Promise<Value> {
  await settleWrites(scope);
  try {
    return await work();
  } finally {
    await settleWrites(scope, { mayBeRecorded: false });
  }
}
