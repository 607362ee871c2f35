import type { Prices } from '@shared/domain/model';
import type { ServedModel, Usage } from '@shared/workers/agent';
import type { TaskRow } from '../store/rows';
import type { Tables } from '../store/store';

const today = (): string => new Date().toISOString().slice(0, 10);

/** By server and model, so that naming a saved model in the environment does not make it free. */
export async function findPrices({ modelProfiles }: Tables, { baseUrl, model }: ServedModel): Promise<Prices | null> {
  const profiles = await modelProfiles.find({ baseUrl, model }, { order: { isDefault: 'DESC' } });
  return profiles.find(({ prices }) => prices)?.prices ?? null;
}

export async function spentToday({ spending }: Tables): Promise<number> {
  return (await spending.first({ day: today() }))?.costUsd ?? 0;
}

export async function recordCost(tables: Tables, row: TaskRow, { inputTokens, outputTokens }: Usage): Promise<void> {
  const { prices } = row.model;
  if (!prices) return;
  const cost = (inputTokens * prices.input + outputTokens * prices.output) / 1_000_000;
  row.usage.costUsd += cost;
  await addSpending(tables, cost);
}

export async function addSpending(tables: Tables, cost: number): Promise<void> {
  const day = today();
  const earlier = await tables.spending.first({ day });
  if (earlier) await tables.spending.update({ day }, { costUsd: earlier.costUsd + cost });
  else await tables.spending.insert({ day, costUsd: cost });
}
