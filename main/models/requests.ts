import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import type { RequestPurpose, UsageTotals } from '@shared/api/usage';
import type { RequestReport, Usage } from '@shared/workers/agent';
import { addSpending, chargeTask, costOf, today } from '../policy/spending';
import type { Services } from '../services';
import type { Tables } from '../store/store';
import type { Choice } from './choice';
import { MAX_RAW_REQUESTS, rawPath } from './raw-requests';
import { readRouting } from './routing-settings';
import type { ModelRequestRow } from './tables';

export interface RequestOrigin {
  tenant: string;
  choice: Choice;
  purpose: RequestPurpose;
  taskId?: string;
  thread?: string;
  /** For a model that is not saved yet, the name that it is about to get. */
  draftName?: string;
}

export const noUsage: UsageTotals = {
  requests: 0,
  failures: 0,
  durationMs: 0,
  inputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
  costUsd: 0,
};

export function sumOf(parts: UsageTotals[]): UsageTotals {
  const sum = { ...noUsage };
  for (const part of parts) for (const name of Object.keys(sum) as (keyof UsageTotals)[]) sum[name] += part[name];
  return sum;
}

export function tokensOf(usage: Usage | null): Required<Usage> {
  const { inputTokens = 0, outputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage ?? {};
  return { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens };
}

async function addToTotals({ modelUsage }: Tables, row: ModelRequestRow): Promise<void> {
  const { purpose, profile, model, durationMs, errorCode, usage, costUsd, taskId } = row;
  const own = { requests: 1, failures: errorCode ? 1 : 0, durationMs, ...tokensOf(usage), costUsd: costUsd ?? 0 };
  for (const scope of [`day:${today()}`, ...(taskId ? [`task:${taskId}`] : [])]) {
    const key = { scope, purpose, profile: profile ?? '', model };
    const earlier = await modelUsage.first(key);
    if (earlier) await modelUsage.update(key, { totals: sumOf([earlier.totals, own]) });
    else await modelUsage.insert({ ...key, totals: own });
  }
}

async function charge(tables: Tables, { taskId, choice }: RequestOrigin, usage: Usage): Promise<void> {
  const task = taskId === undefined ? null : await tables.tasks.first({ id: taskId });
  if (task) {
    await chargeTask(tables, task, usage, choice.prices);
    await tables.tasks.update({ id: task.id }, { usage: task.usage });
  } else if (choice.prices) await addSpending(tables, costOf(usage, choice.prices));
}

/** Records one attempt, and charges what it used to its task and to the day. */
export async function recordRequest(
  { store, dataFolder }: Services,
  origin: RequestOrigin,
  report: RequestReport,
): Promise<void> {
  const { tenant, choice, purpose, taskId = null, thread = null } = origin;
  const { durationMs, firstTokenMs, httpStatus, errorCode, usage, shape, rawFile } = report;
  const unwanted = await store.transact(tenant, async (tables) => {
    const number = ((await tables.modelRequests.first({}, { number: 'DESC' }))?.number ?? 0) + 1;
    // A turn that began in debug mode goes on writing after it has been switched off.
    const isKept = rawFile !== null && (await readRouting(tables)).debug;
    const row: ModelRequestRow = {
      ...{ id: randomUUID(), number, taskId, thread, purpose },
      profile: choice.profile?.name ?? origin.draftName ?? null,
      model: choice.model.model,
      costUsd: choice.prices && costOf(tokensOf(usage), choice.prices),
      startedAt: new Date(Date.now() - durationMs).toISOString(),
      ...{ durationMs, firstTokenMs, httpStatus, errorCode, usage, shape },
      rawFile: isKept ? rawFile : null,
    };
    await tables.modelRequests.insert(row);
    await addToTotals(tables, row);
    if (usage) await charge(tables, origin, usage);
    return isKept ? (await tables.modelRequests.first({ number: number - MAX_RAW_REQUESTS }))?.rawFile : rawFile;
  });
  if (unwanted) await rm(rawPath(dataFolder, tenant, unwanted), { force: true });
}
