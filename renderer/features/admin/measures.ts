import type { UsageTotals } from '@shared/api/usage';
import { formatCount, formatDollars } from '../../locales/format';

export const measureNames = ['cost', 'tokens', 'requests'] as const;
export type Measure = (typeof measureNames)[number];

export const measures: Record<Measure, { of(totals: UsageTotals): number; format(value: number): string }> = {
  cost: { of: ({ costUsd }) => costUsd, format: formatDollars },
  tokens: { of: ({ inputTokens, outputTokens }) => inputTokens + outputTokens, format: formatCount },
  requests: { of: ({ requests }) => requests, format: formatCount },
};
