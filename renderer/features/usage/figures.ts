import type { ModelRequest, UsageTotals } from '@shared/api/usage';
import { t } from '../../locales';
import { formatCount, formatDollars, formatDuration } from '../../locales/format';

export interface FigureRow {
  key: string | number;
  cells: string[];
  kind?: 'total' | 'failed';
  hint?: string;
  /** Where its first cell leads. */
  to?: string;
  /** What a click on its first cell does instead. */
  open?: () => void;
}

type Spent = Pick<ModelRequest, 'durationMs' | 'inputTokens' | 'cacheReadTokens' | 'outputTokens' | 'costUsd'>;

export const nameOf = ({ profile, model }: Pick<ModelRequest, 'profile' | 'model'>): string => profile ?? model;

export const spentHeadings = (): string[] =>
  (['time', 'input', 'cached', 'output', 'cost'] as const).map((name) => t(`usage.columns.${name}`));

export function spentCells({ durationMs, inputTokens, cacheReadTokens, outputTokens, costUsd }: Spent): string[] {
  const tokens = [inputTokens, cacheReadTokens, outputTokens].map(formatCount);
  return [formatDuration(durationMs), ...tokens, costUsd ? formatDollars(costUsd) : '–'];
}

export function totalsHeadings(...first: string[]): string[] {
  return [...first, t('usage.columns.requests'), t('usage.columns.failed'), ...spentHeadings()];
}

export function totalsRow(first: string[], totals: UsageTotals): FigureRow {
  return {
    key: first.join('\n'),
    cells: [...first, formatCount(totals.requests), formatCount(totals.failures), ...spentCells(totals)],
  };
}
