import type { Evaluation } from '@shared/domain/evaluation';
import { t } from '../../locales';

export const formatCost = (dollars: number | null): string => (dollars === null ? '–' : `$${dollars.toFixed(4)}`);

export function formatSeconds(seconds: number): string {
  return seconds < 120
    ? t('common.seconds', { value: seconds.toFixed(1) })
    : t('common.minutes', { value: (seconds / 60).toFixed(1) });
}

export function modelOf({ kind, model }: Evaluation): string {
  return kind === 'harnessTest' ? t('evaluation.scripted') : model;
}

export function outcomeOf({ kind, totals: { done, skipped, solved, predicted } }: Evaluation): string {
  const outcome = t(`evaluation.outcomes.${kind}`, { good: solved + predicted, of: done - skipped });
  return skipped > 0 ? t('evaluation.withSkipped', { outcome, skipped }) : outcome;
}
