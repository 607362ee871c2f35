import type { CheckResult, CheckSummary } from '@shared/domain/checks';
import { t } from '../../locales';

export function stateOf({ stale, passed }: CheckResult): 'stale' | 'passed' | 'failed' {
  return stale ? 'stale' : passed ? 'passed' : 'failed';
}

export function describeCounts({ tests, errors, warnings, coverage, origins }: CheckSummary): string {
  const ofTests = (['failed', 'passed', 'skipped'] as const).map(
    (outcome) => tests?.[outcome] && t(`problems.tests.${outcome}`, { count: tests[outcome] }),
  );
  return [
    ...ofTests,
    errors > (tests?.failed ?? 0) && t('problems.errors', { count: errors }),
    origins?.old && t('problems.old', { count: origins.old }),
    warnings > 0 && t('problems.warnings', { count: warnings }),
    coverage !== null && t('problems.coverage', { percent: coverage }),
  ]
    .filter(Boolean)
    .join(' · ');
}
