import type { Prices } from '@shared/domain/model';
import type { ServedModel, Usage } from '@shared/workers/agent';
import type { TaskRow } from '../store/rows';
import type { Tables } from '../store/store';

export const today = (): string => new Date().toISOString().slice(0, 10);

export const nextDayStart = (): string => new Date(new Date().setUTCHours(24, 0, 0, 0)).toISOString();

/** By server and model, so that naming a saved model in the environment does not make it free. */
export async function findPrices(
  { modelProfiles }: Tables,
  { baseUrl, model }: Pick<ServedModel, 'baseUrl' | 'model'>,
): Promise<Prices | null> {
  const profiles = await modelProfiles.find({ baseUrl, model }, { order: { isDefault: 'DESC' } });
  return profiles.find(({ prices }) => prices)?.prices ?? null;
}

export async function spentToday({ spending }: Tables): Promise<number> {
  return (await spending.first({ day: today() }))?.costUsd ?? 0;
}

export function costOf(usage: Usage, { input, output, cacheRead = input, cacheWrite = input }: Prices): number {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage;
  const uncached = Math.max(inputTokens - cacheReadTokens - cacheWriteTokens, 0);
  return (
    (uncached * input + cacheReadTokens * cacheRead + cacheWriteTokens * cacheWrite + outputTokens * output) / 1_000_000
  );
}

/** Changes `row`, which the caller saves. */
export async function chargeTask(tables: Tables, row: TaskRow, usage: Usage, prices: Prices | null): Promise<void> {
  row.usage.inputTokens += usage.inputTokens;
  row.usage.outputTokens += usage.outputTokens;
  if (!prices) return;
  const cost = costOf(usage, prices);
  row.usage.costUsd += cost;
  await addSpending(tables, cost);
}

export async function addSpending(tables: Tables, cost: number): Promise<void> {
  const day = today();
  const earlier = await tables.spending.first({ day });
  if (earlier) await tables.spending.update({ day }, { costUsd: earlier.costUsd + cost });
  else await tables.spending.insert({ day, costUsd: cost });
}
