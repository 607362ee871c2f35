import path from 'node:path';
import type { WorktreeInfo } from '@shared/api/worktrees';
import { BYTES_PER_MB, totalBytes } from '@shared/domain/disk-use';
import { trialStatuses } from '@shared/domain/landing-rules';
import { isRunning, isSettled } from '@shared/domain/task-status';
import type { ExecScope, StoredWorktree } from '@shared/workers/exec';
import type { Services } from '../services';
import { readSettings } from '../settings';
import type { Tables } from '../store/store';
import { scopeFolders, worktreesFolder } from '../tasks/context';
import { loadRecord, type TaskRecord } from '../tasks/record';

type Variables = Record<string, string>;

interface Entry extends StoredWorktree {
  holder: NonNullable<StoredWorktree['holder']>;
  /** The task that has it, if the database knows one. */
  owner: TaskRecord | null;
  /** Whether it is a task's second worktree, in which checks are tried. */
  isTrial: boolean;
  /** Whether a landing's trial is working in it. */
  isLanding: boolean;
}

/** Null for a worktree that cannot be shown to be this tenant's. */
async function attribute(
  tables: Tables,
  dataFolder: string,
  tenant: string,
  stored: StoredWorktree,
): Promise<Entry | null> {
  const { kind, name } = stored;
  const taskFolder = stored.holder?.taskFolder ?? name;
  const isTrial = kind === 'task' && path.basename(taskFolder) === 'trial';
  const id = isTrial ? path.basename(path.dirname(taskFolder)) : name;
  const row = kind === 'task' ? await tables.tasks.first({ id }) : null;
  const owner = row && (await loadRecord(tables, row));
  const landing = kind === 'task' && !row ? await tables.landings.first({ id: name }) : null;
  const isLanding = landing !== null && trialStatuses.includes(landing.status);
  if (stored.holder) return { ...stored, holder: stored.holder, owner, isTrial, isLanding };
  if (!owner) return null;
  const folders = scopeFolders(dataFolder, owner.project.id, { tenant, id });
  const holder = { projectPath: owner.project.path, projectFolder: folders.project, taskFolder: folders.task };
  return { ...stored, holder, owner, isTrial, isLanding };
}

/** The most recently used first. */
async function findEntries({ dataFolder, store, supervisor }: Services, tenant: string): Promise<Entry[]> {
  const stored = await supervisor.exec(null).call('listWorktrees', { folder: worktreesFolder(dataFolder), tenant });
  const entries = await store.transact(tenant, (tables) =>
    Promise.all(stored.map((one) => attribute(tables, dataFolder, tenant, one))),
  );
  return entries.filter((entry) => entry !== null).sort((one, other) => other.usedAt.localeCompare(one.usedAt));
}

function scopeOf(dataFolder: string, tenant: string, env: Variables, { name, holder }: Entry): ExecScope {
  const folders = {
    ...scopeFolders(dataFolder, path.basename(holder.projectFolder), { tenant, id: name }),
    task: holder.taskFolder,
  };
  return { taskId: name, tenant, projectPath: holder.projectPath, worktree: null, folders, env };
}

async function stateOf({ supervisor }: Services, entry: Entry, scope: ExecScope): Promise<WorktreeInfo['state']> {
  const { kind, owner, isTrial, mayHoldWork } = entry;
  if (kind === 'free') return 'free';
  if (kind === 'preparing' || entry.isLanding || (owner && isRunning(owner.row.status))) return 'inUse';
  if (isTrial) return 'orphan';
  const isOver = owner !== null && isSettled(owner.row.status);
  if (owner?.row.worktree && !isOver) return owner.patch?.changes.length ? 'unapplied' : 'inUse';
  const settledTree = (isOver && owner.patch?.tree) || null;
  return mayHoldWork && (await supervisor.exec(null).call('holdsWork', { scope, settledTree }))
    ? 'unapplied'
    : 'orphan';
}

function present({ path, holder, owner, bytes, usedAt }: Entry, state: WorktreeInfo['state']): WorktreeInfo {
  const task = owner && { id: owner.row.id, title: owner.row.title };
  return { path, projectPath: holder.projectPath, task, state, bytes, usedAt };
}

function deleteFreeSlot({ dataFolder, supervisor }: Services, { name }: Entry): Promise<boolean> {
  return supervisor.exec(null).call('deleteFreeSlot', { folder: worktreesFolder(dataFolder), name });
}

export async function listWorktrees(services: Services, tenant: string, env: Variables): Promise<WorktreeInfo[]> {
  const listed: WorktreeInfo[] = [];
  for (const entry of await findEntries(services, tenant)) {
    listed.push(present(entry, await stateOf(services, entry, scopeOf(services.dataFolder, tenant, env, entry))));
  }
  return listed;
}

export async function cleanWorktrees(services: Services, tenant: string, env: Variables): Promise<WorktreeInfo[]> {
  const removed: WorktreeInfo[] = [];
  for (const entry of await findEntries(services, tenant)) {
    const scope = scopeOf(services.dataFolder, tenant, env, entry);
    const state = await stateOf(services, entry, scope);
    if (state !== 'free' && state !== 'orphan') continue;
    const isGone = await (entry.kind === 'task'
      ? services.supervisor.exec(null).call('deleteOrphan', { scope, usedAt: entry.usedAt })
      : deleteFreeSlot(services, entry));
    if (isGone) removed.push(present(entry, state));
  }
  return removed;
}

/** Removes free slots, the least recently used first, until all of the tenant's worktrees fit under its cap. */
export async function enforceCap(services: Services, tenant: string): Promise<void> {
  const { worktreeCapMb } = await services.store.transact(tenant, readSettings);
  const entries = await findEntries(services, tenant);
  let excess = totalBytes(entries) - worktreeCapMb * BYTES_PER_MB;
  const ofKind = (wanted: Entry['kind']): Entry[] => entries.filter(({ kind }) => kind === wanted).reverse();
  // What a stop left of a preparation or a removal is of no use to anyone, and no task has seen it since.
  for (const entry of [...ofKind('abandoned'), ...ofKind('free')]) {
    if (entry.kind === 'free' && excess <= 0) return;
    await deleteFreeSlot(services, entry);
    excess -= entry.bytes;
  }
}
