import type { UsageTotals } from '@shared/api/usage';
import { locale } from '../../locales';
import { formatDollars } from '../../locales/format';

export const amount = (value: number): string => value.toLocaleString(locale.value);

export const measureNames = ['cost', 'tokens', 'requests'] as const;
export type Measure = (typeof measureNames)[number];

export const measures: Record<Measure, { of(totals: UsageTotals): number; format(value: number): string }> = {
  cost: { of: ({ costUsd }) => costUsd, format: formatDollars },
  tokens: { of: ({ inputTokens, outputTokens }) => inputTokens + outputTokens, format: amount },
  requests: { of: ({ requests }) => requests, format: amount },
};
