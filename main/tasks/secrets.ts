import { pathPatterns } from '@shared/domain/path-rules';
import { builtInPolicy } from '@shared/domain/policy';
import { hasCode } from '@shared/errors';
import { readSettings } from '../settings';
import { onceMoreIfWorkerDies } from '../supervisor/supervisor';
import { type TaskContext, workspaceRoot } from './context';
import type { TaskRecord } from './record';

/** Finding the sensitive files takes a walk of the whole folder, which is too much for every call. */
const RESCAN_AFTER_MS = 15_000;

const recentScans = new Map<string, Promise<void>>();

async function scan(
  { store, supervisor, ledger, ref }: TaskContext,
  { project }: TaskRecord,
  root: string,
): Promise<void> {
  const { ripgrepPath } = await store.transact(ref.tenant, readSettings);
  const scope = { root, ripgrepPath, patterns: pathPatterns(project.access, builtInPolicy) };
  try {
    ledger.redactor.rememberValues(await onceMoreIfWorkerDies(() => supervisor.indexer().call('findSecrets', scope)));
  } catch (error) {
    if (!hasCode(error, 'PROJECT_NOT_FOUND')) throw error;
  }
}

function keyOf({ row, project }: TaskRecord, root: string): string {
  return JSON.stringify([row.id, root, project.access.sensitivePaths]);
}

function keepRecent(key: string, scanning: Promise<void>): void {
  const forget = (): boolean => recentScans.delete(key);
  recentScans.set(key, scanning);
  scanning.then(() => setTimeout(forget, RESCAN_AFTER_MS).unref(), forget);
}

/** Has the redactor know the values in the sensitive files of the user's folder and of the task's worktree. */
export async function learnSecrets(context: TaskContext, record: TaskRecord): Promise<void> {
  for (const root of new Set([record.project.path, workspaceRoot(record)])) {
    const key = keyOf(record, root);
    if (!recentScans.has(key)) keepRecent(key, scan(context, record, root));
    await recentScans.get(key);
  }
}

/** For a worktree that holds nothing but copies of the user's files: their last scan speaks for it. */
export function spareFirstScan(record: TaskRecord, worktreeRoot: string): void {
  const ofUsersFolder = recentScans.get(keyOf(record, record.project.path));
  if (ofUsersFolder) keepRecent(keyOf(record, worktreeRoot), ofUsersFolder);
}
