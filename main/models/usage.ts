import type { ModelRequest, TaskTotals, TaskUsage, UsageSummary } from '@shared/api/usage';
import { Between, LessThan, MoreThanOrEqual } from 'typeorm';
import type { TaskRow } from '../store/rows';
import type { Tables } from '../store/store';
import { sumOf, tokensOf } from './requests';
import { readRouting } from './routing-settings';
import type { ModelRequestRow, ModelUsageRow } from './tables';

const DAY_MS = 24 * 60 * 60_000;
const DEFAULT_DAYS = 30;
const DEFAULT_PAGE_ROWS = 50;

export interface Paging {
  before?: number;
  limit?: number;
}

const totalOf = (rows: ModelUsageRow[] = []): UsageSummary['total'] => sumOf(rows.map(({ totals }) => totals));

export async function summariseUsage(tables: Tables, dayCount: number = DEFAULT_DAYS): Promise<UsageSummary> {
  const since = new Date(Date.now() - (dayCount - 1) * DAY_MS).toISOString().slice(0, 10);
  const rows = await tables.modelUsage.find({ scope: Between(`day:${since}`, 'day:~') });
  const byDay = Map.groupBy(rows, ({ scope }) => scope.slice('day:'.length));
  // What the budget counts, which also knows of days from before requests were recorded.
  const spent = new Map(
    (await tables.spending.find({ day: MoreThanOrEqual(since) })).map((row) => [row.day, row.costUsd]),
  );
  const days = [...new Set([...byDay.keys(), ...spent.keys()])]
    .sort()
    .reverse()
    .map((day) => ({ day, ...totalOf(byDay.get(day)), costUsd: spent.get(day) ?? 0 }));
  const models = [...Map.groupBy(rows, ({ profile, model }) => JSON.stringify([profile, model])).values()]
    .flatMap((group) =>
      group.slice(0, 1).map(({ profile, model }) => ({ profile: profile || null, model, ...totalOf(group) })),
    )
    .sort((one, other) => other.requests - one.requests);
  return { total: sumOf(days), days, models, debug: (await readRouting(tables)).debug };
}

export async function describeTaskUsage(tables: Tables, { id, usage }: TaskRow): Promise<TaskUsage> {
  const rows = await tables.modelUsage.find({ scope: `task:${id}` });
  const parts = rows.map(({ purpose, profile, model, totals }) => ({
    purpose,
    profile: profile || null,
    model,
    ...totals,
  }));
  const { rounds, inputTokens, outputTokens, costUsd } = usage;
  // The task's own counts are whole also where its requests are not on record: the demo's, and an earlier version's.
  const recorded = totalOf(rows);
  const total = { ...recorded, requests: Math.max(recorded.requests, rounds), inputTokens, outputTokens, costUsd };
  return { taskId: id, total, parts, debug: (await readRouting(tables)).debug };
}

/** `find` is asked for one row more than fits, which tells whether there is a next page. */
async function page<Row extends { number: number }>(
  { before = Number.MAX_SAFE_INTEGER, limit = DEFAULT_PAGE_ROWS }: Paging,
  find: (
    where: { number: ReturnType<typeof LessThan<number>> },
    range: { order: { number: 'DESC' }; take: number },
  ) => Promise<Row[]>,
): Promise<{ rows: Row[]; next: number | null }> {
  const found = await find({ number: LessThan(before) }, { order: { number: 'DESC' }, take: limit + 1 });
  return { rows: found.slice(0, limit), next: found.length > limit ? (found[limit - 1]?.number ?? null) : null };
}

export async function listTaskTotals(
  tables: Tables,
  paging: Paging,
): Promise<{ tasks: TaskTotals[]; next: number | null }> {
  const { rows, next } = await page(paging, (where, range) => tables.tasks.find(where, range));
  const tasks = [];
  for (const row of rows) {
    const { id, title, status, createdAt } = row;
    tasks.push({ taskId: id, title, status, createdAt, ...(await describeTaskUsage(tables, row)).total });
  }
  return { tasks, next };
}

export async function listRequests(
  { modelRequests }: Tables,
  { taskId, ...paging }: Paging & { taskId?: string },
  locate: (rawFile: string) => string,
): Promise<{ requests: ModelRequest[]; next: number | null }> {
  const { rows, next } = await page(paging, (where, range) =>
    modelRequests.find({ ...where, ...(taskId && { taskId }) }, range),
  );
  const present = ({ id, thread, shape, usage, rawFile, ...row }: ModelRequestRow): ModelRequest => ({
    ...row,
    ...tokensOf(usage),
    rawFile: rawFile && locate(rawFile),
  });
  return { requests: rows.map(present), next };
}
