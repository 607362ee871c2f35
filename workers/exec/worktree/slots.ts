// A slot is a checkout that tasks use one after another. It changes hands by being renamed, which only one process
// can do, and a kill leaves it whole under one name or the other. The folder of worktrees holds:
//
//   <task id>/                          a task's files
//   <task id>.slot/                     its slot, which also holds the files while they are being reset
//   free.<project id>.<random>.slot/    a slot that anyone may take
//   preparing.<random>.slot/            one that is being made ready for a task that still plans
//   removing.<random>.slot/             one that is being deleted
import { randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import type { ExecScope } from '@shared/workers/exec';
import writeFileAtomic from 'write-file-atomic';
import { whileBusy } from '../files/busy';
import { makePrivateFolder } from '../files/task-folder';
import { moveIfPresent, removeFolder } from './folders';

export const SLOT_SUFFIX = '.slot';
const SLOT_VERSION = 1;

/** For each entry of a `node_modules`: how the user's and the slot's stood when it was copied. */
export type Fingerprints = { name: string; source: string; copy: string }[];

export interface SlotRecord {
  tenant: string;
  projectPath: string;
  projectFolder: string;
  /** Of the task that has it, or had it last. */
  taskFolder: string;
  usedAt: string;
  /** `clean` while no task has seen the files since their reset, `used` once its task has given them back. */
  state: 'resetting' | 'clean' | 'inUse' | 'used';
  /** What decided the bytes of the files besides their blobs, and the mode of a new folder. Null before a checkout. */
  checkout: { rules: string; folderMode: number } | null;
  /** By the path of each `node_modules`. */
  dependencies: Record<string, Fingerprints>;
}

export interface Slot {
  folder: string;
  record: SlotRecord;
}

export const slotFiles = ({ folder }: Slot): string => path.join(folder, 'files');
/** Written by checkouts alone, so any later write to a file shows as a difference from it. */
export const slotIndex = ({ folder }: Slot): string => path.join(folder, 'index');
export const slotStamps = ({ folder }: Slot): string => path.join(folder, 'stamps.json');

export function uniqueName(...parts: string[]): string {
  return [...parts, randomBytes(6).toString('hex')].join('.');
}

/** As a real path, which the path resolver needs and git records. */
export async function worktreesFolder({ folders }: ExecScope): Promise<string> {
  return fs.realpath(await makePrivateFolder(folders.worktrees));
}

/** Null also for a damaged slot and for one of a newer release, which are then not reused. */
export async function readSlot(folder: string): Promise<Slot | null> {
  try {
    const text = await fs.readFile(path.join(folder, 'slot.json'), 'utf8');
    const { version, ...record } = JSON.parse(text) as SlotRecord & { version: number };
    return version === SLOT_VERSION ? { folder, record } : null;
  } catch {
    return null;
  }
}

export async function updateSlot(slot: Slot, changes: Partial<SlotRecord>): Promise<void> {
  Object.assign(slot.record, changes, { usedAt: new Date().toISOString() });
  await writeFileAtomic(path.join(slot.folder, 'slot.json'), JSON.stringify({ version: SLOT_VERSION, ...slot.record }));
}

function holderOf({
  tenant,
  projectPath,
  folders,
}: ExecScope): Omit<SlotRecord, 'usedAt' | 'state' | 'checkout' | 'dependencies'> {
  return { tenant, projectPath, projectFolder: folders.project, taskFolder: folders.task };
}

export async function createSlot(scope: ExecScope, folder: string): Promise<Slot> {
  const slot: Slot = {
    folder: await makePrivateFolder(folder),
    record: { ...holderOf(scope), usedAt: '', state: 'resetting', checkout: null, dependencies: {} },
  };
  await updateSlot(slot, {});
  return slot;
}

/** The project's free slots: clean ones first, then the most recently used, whose files are the likeliest to fit. */
export async function findFreeSlots(scope: ExecScope): Promise<Slot[]> {
  const home = await worktreesFolder(scope);
  const start = `free.${path.basename(scope.folders.project)}.`;
  const names = (await fs.readdir(home)).filter((name) => name.startsWith(start));
  const slots = await Promise.all(names.map((name) => readSlot(path.join(home, name))));
  const rank = ({ record }: Slot): string => `${Number(record.state === 'clean')} ${record.usedAt}`;
  return slots.filter((slot) => slot !== null).sort((one, other) => rank(other).localeCompare(rank(one)));
}

/** Moves the first that is still free to `folder`. It gets a new name each time, so its record is still true. */
export async function takeFreeSlot(scope: ExecScope, candidates: Slot[], folder: string): Promise<Slot | null> {
  for (const { folder: free, record } of candidates) {
    if (!(await moveIfPresent(free, folder))) continue;
    const slot = { folder, record };
    await updateSlot(slot, holderOf(scope));
    return slot;
  }
  return null;
}

export async function freeSlot({ folder, record }: Slot): Promise<void> {
  const name = uniqueName('free', path.basename(record.projectFolder));
  await whileBusy(() => fs.rename(folder, path.join(path.dirname(folder), name + SLOT_SUFFIX)));
}

/** Renames first, so that nobody takes half a slot, and a git that outlived its worker writes into no successor. */
export async function deleteSlot(folder: string): Promise<boolean> {
  const doomed = path.join(path.dirname(folder), uniqueName('removing') + SLOT_SUFFIX);
  if (!(await moveIfPresent(folder, doomed))) return false;
  // The record goes last, because it says whose orphan this is if the removal is cut short.
  await removeFolder(path.join(doomed, 'files'));
  await removeFolder(doomed);
  return true;
}
