import type { RetentionPreview } from '@shared/api/data';
import type { Caller } from '@shared/domain/caller';
import type { KeepingReason } from '@shared/domain/data-terms';
import { EVALUATION_PROJECT_PREFIX } from '@shared/domain/evaluation-terms';
import { isUnderWay } from '@shared/domain/landing-rules';
import type { Project } from '@shared/domain/project';
import { isEnded } from '@shared/domain/task-status';
import type { ApiServices } from '../api/context';
import { readSettings } from '../settings';
import type { TaskRow } from '../store/rows';
import { writeValue } from '../store/saved-values';
import type { Tables } from '../store/store';
import { asDataJob, dataJobs, MAX_LISTED_TASKS, nameTask } from './job';
import { findLinkedTasks, type LinkedTasks } from './linked';
import { hasLeftovers, purgeLinked, removeLeftovers } from './purge';
import { isUnrecovered } from './unrecovered';

const DAY_MS = 24 * 60 * 60_000;
/** A broker's first minute belongs to whoever started it. */
const FIRST_PASS_AFTER_MS = 60_000;
const PASS_INTERVAL_MS = 60 * 60_000;

interface Verdict {
  project: Project;
  expired: LinkedTasks[];
  kept: [TaskRow, KeepingReason][];
}

/** An applied task's journal is the only way back until git holds the change. */
const appliedPaths = ({ status, applied }: TaskRow): string[] => (status === 'completed' && applied) || [];

async function judgeProject(services: ApiServices, caller: Caller, project: Project, before: string): Promise<Verdict> {
  const { store, supervisor, dataFolder } = services;
  const { tenant } = caller.identity;
  const isOld = ({ updatedAt }: TaskRow): boolean => updatedAt <= before;
  const all = await store.transact(tenant, (tables) => findLinkedTasks(tables, project.id));
  const sets = all.filter(({ tasks }) => tasks.some(isOld));
  const paths = [...new Set(sets.flatMap(({ tasks }) => tasks.flatMap(appliedPaths)))];
  const request = { projectPath: project.path, env: caller.commandEnv, paths };
  const uncommitted = new Set(paths.length > 0 ? await supervisor.exec(null).call('findUncommitted', request) : []);

  async function reasonToKeep(row: TaskRow): Promise<KeepingReason | null> {
    if (await store.transact(tenant, (tables) => isUnrecovered(tables, dataFolder, row))) return 'unapplied';
    if (!isEnded(row.status)) return 'unfinished';
    return appliedPaths(row).some((file) => uncommitted.has(file)) ? 'uncommitted' : null;
  }

  const verdict: Verdict = { project, expired: [], kept: [] };
  for (const linked of sets) {
    const old = linked.tasks.filter(isOld);
    const reasons = await Promise.all(old.map(reasonToKeep));
    const isFree = old.length === linked.tasks.length && !reasons.some(Boolean) && !linked.landings.some(isUnderWay);
    if (isFree) verdict.expired.push(linked);
    else for (const [at, row] of old.entries()) verdict.kept.push([row, reasons[at] ?? 'linked']);
  }
  return verdict;
}

async function judge(services: ApiServices, caller: Caller, given?: number): Promise<[days: number, Verdict[]]> {
  const [projects, { retentionDays }] = await services.store.transact(
    caller.identity.tenant,
    async (tables) => [await tables.projects.find(), await readSettings(tables)] as const,
  );
  const days = given ?? retentionDays;
  const before = new Date(Date.now() - days * DAY_MS).toISOString();
  const verdicts: Verdict[] = [];
  // An evaluation's results name its tasks, which go when it is removed.
  for (const project of days === 0 ? [] : projects.filter(({ id }) => !id.startsWith(EVALUATION_PROJECT_PREFIX)))
    verdicts.push(await judgeProject(services, caller, project, before));
  return [days, verdicts];
}

export async function previewRetention(
  services: ApiServices,
  caller: Caller,
  given?: number,
): Promise<RetentionPreview> {
  const [days, verdicts] = await judge(services, caller, given);
  const expired = verdicts.flatMap(({ project, expired: sets }) =>
    sets.flatMap(({ tasks }) => tasks.map((row) => nameTask(row, project))),
  );
  const kept = verdicts.flatMap(({ project, kept: rows }) =>
    rows.map(([row, why]) => ({ ...nameTask(row, project), why })),
  );
  return {
    days,
    expired: { total: expired.length, tasks: expired.slice(0, MAX_LISTED_TASKS) },
    kept: { total: kept.length, tasks: kept.slice(0, MAX_LISTED_TASKS) },
  };
}

export function applyRetention(
  services: ApiServices,
  caller: Caller,
  days?: number,
): Promise<{ deleted: number; warnings: string[] }> {
  const { identity } = caller;
  return asDataJob(identity.tenant, async (job) => {
    const [, verdicts] = await judge(services, caller, days);
    job.total = verdicts.reduce((sum, { expired }) => sum + expired.length, 0);
    let deleted = 0;
    for (const { project, expired } of verdicts) {
      for (const linked of expired) {
        const reason = JSON.stringify({ taskIds: linked.tasks.map(({ id }) => id) });
        const entry = { runId: null, action: 'retention.delete', resource: project.path, reason };
        await services.audit.record(identity, { ...entry, decision: 'allow' });
        if (await purgeLinked(services, identity.tenant, project, linked)) deleted += linked.tasks.length;
        job.done++;
      }
    }
    return { deleted, warnings: await removeLeftovers(services, caller) };
  });
}

/** Git runs in a client's environment and never in the broker's, so each tenant's passes use its latest caller's. */
const latestCallers = new WeakMap<ApiServices, Map<string, Caller>>();

/** Names the row that holds when `retentionDays` was last set. A broker seldom lives for an hour. */
const CHANGE_MARK = 'retentionChangedAt';

/** A slip of the finger must not delete anything before it can be seen in the preview, and corrected. */
export function postponeRetention(tables: Tables): Promise<void> {
  return writeValue(tables, CHANGE_MARK, new Date().toISOString());
}

async function isDue(tables: Tables): Promise<boolean> {
  if ((await readSettings(tables)).retentionDays === 0) return false;
  const mark = await tables.settings.first({ name: CHANGE_MARK });
  return !mark || Date.now() - Date.parse(String(mark.value)) >= PASS_INTERVAL_MS;
}

/** With nothing to do it is no job, which would refuse an export or a removal that is asked for just then. */
async function runPass(services: ApiServices, caller: Caller): Promise<void> {
  const { tenant } = caller.identity;
  const [isTime, isUnfinished] = await services.store.transact(
    tenant,
    async (tables) => [await isDue(tables), await hasLeftovers(tables)] as const,
  );
  if (dataJobs.has(tenant)) return;
  if (isTime) await applyRetention(services, caller);
  else if (isUnfinished) await asDataJob(tenant, () => removeLeftovers(services, caller));
}

/** Applies a tenant's retention for as long as the broker runs. */
export function keepRetention(services: ApiServices, caller: Caller): void {
  const { tenant } = caller.identity;
  const callers = latestCallers.get(services) ?? new Map<string, Caller>();
  const isKept = callers.has(tenant);
  latestCallers.set(services, callers.set(tenant, caller));
  async function pass(): Promise<void> {
    try {
      await runPass(services, callers.get(tenant) ?? caller);
    } catch (error) {
      services.log.failure({ module: 'broker', operation: 'retention' }, error);
    }
    setTimeout(() => void pass(), PASS_INTERVAL_MS).unref();
  }
  if (!isKept) setTimeout(() => void pass(), FIRST_PASS_AFTER_MS).unref();
}
