import { pathPatterns } from '@shared/domain/path-rules';
import { hasCode } from '@shared/errors';
import { learnSecretsIn } from '../sensitive-files';
import { readSettings } from '../settings';
import { type TaskContext, workspaceRoot } from './context';
import type { TaskRecord } from './record';

/** Finding the sensitive files takes a walk of the whole folder, which is too much for every call. */
const RESCAN_AFTER_MS = 15_000;
/** A busy task begins the next scan this early, beside its calls, so that none of them has to wait for it. */
const SCAN_AHEAD_AFTER_MS = 10_000;

interface RecentScan {
  scanning: Promise<void>;
  endedAt: number;
  next?: Promise<void>;
}

const recentScans = new Map<string, RecentScan>();

async function scan(context: TaskContext, { project }: TaskRecord, root: string): Promise<void> {
  const { store, policies, ref } = context;
  const { ripgrepPath } = await store.transact(ref.tenant, readSettings);
  const scope = { root, ripgrepPath, patterns: pathPatterns(project.access, policies.baseline(ref.tenant)) };
  try {
    await learnSecretsIn(context, scope);
  } catch (error) {
    if (!hasCode(error, 'PROJECT_NOT_FOUND')) throw error;
  }
}

/** For when other files have become sensitive. */
export function forgetScans(): void {
  recentScans.clear();
}

function keyOf({ row, project }: TaskRecord, root: string): string {
  return JSON.stringify([row.id, root, project.access.sensitivePaths]);
}

function keepRecent(key: string, scanning: Promise<void>): void {
  const recent: RecentScan = { scanning, endedAt: Infinity };
  const forget = (): boolean => recentScans.get(key) === recent && recentScans.delete(key);
  recentScans.set(key, recent);
  scanning.then(() => {
    recent.endedAt = performance.now();
    setTimeout(forget, RESCAN_AFTER_MS).unref();
  }, forget);
}

/** If it fails, the scan that the next call waits for fails too, and tells. */
function scanAhead(key: string, recent: RecentScan, begin: () => Promise<void>): void {
  if (recent.next || performance.now() - recent.endedAt < SCAN_AHEAD_AFTER_MS) return;
  const next = (recent.next = begin());
  next.then(
    () => keepRecent(key, next),
    () => {},
  );
}

/** Has the redactor know the values in the sensitive files of the user's folder and of the task's worktree. */
export async function learnSecrets(context: TaskContext, record: TaskRecord): Promise<void> {
  for (const root of new Set([record.project.path, workspaceRoot(record)])) {
    const [key, begin] = [keyOf(record, root), (): Promise<void> => scan(context, record, root)];
    const recent = recentScans.get(key);
    if (recent) scanAhead(key, recent, begin);
    else keepRecent(key, begin());
    await recentScans.get(key)?.scanning;
  }
}

/** For a worktree that holds nothing but copies of the user's files: their last scan speaks for it. */
export function spareFirstScan(record: TaskRecord, worktreeRoot: string): void {
  const ofUsersFolder = recentScans.get(keyOf(record, record.project.path));
  if (ofUsersFolder) keepRecent(keyOf(record, worktreeRoot), ofUsersFolder.scanning);
}
