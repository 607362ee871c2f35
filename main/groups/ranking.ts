import type { Figures } from '@shared/domain/group-standing';
import type { Finding } from '@shared/domain/review';
import { type TaskRecord, verdictOf } from '../tasks/record';

export function figuresOf(record: TaskRecord): Figures {
  const { row, patch } = record;
  const changes = patch?.changes ?? [];
  const evidence = record.checks.filter(({ stale }) => !stale);
  const passed = evidence.filter((check) => check.passed).length;
  const found = (severity: Finding['severity']): number =>
    patch?.review?.findings.filter((finding) => finding.severity === severity).length ?? 0;
  const total = (field: 'additions' | 'deletions'): number => changes.reduce((sum, change) => sum + change[field], 0);
  return {
    verdict: verdictOf(record),
    checks: { passed, failed: evidence.length - passed, total: row.options.checks.length },
    weakenedTests: changes.filter(({ testFlag }) => testFlag).length,
    findings: patch?.review
      ? { critical: found('critical'), high: found('high'), medium: found('medium'), low: found('low') }
      : null,
    files: changes.length,
    additions: total('additions'),
    deletions: total('deletions'),
    tokens: row.usage.inputTokens + row.usage.outputTokens,
    costUsd: row.usage.costUsd,
    runningMs: row.usage.runningMs,
  };
}

/** Lower is better, and each figure counts only where all before it are equal. Both clients state this rule. */
function faultsOf({ checks, weakenedTests, findings, additions, deletions, costUsd, tokens }: Figures): number[] {
  const { critical = 0, high = 0, medium = 0, low = 0 } = findings ?? {};
  const review = [Number(findings === null), critical, high, medium, low];
  return [checks.total - checks.passed, weakenedTests, ...review, additions + deletions, costUsd, tokens];
}

/** Best first. Equals keep their order. */
export function ranked<Attempt extends { figures: Figures }>(attempts: Attempt[]): Attempt[] {
  return attempts.toSorted((one, other) => {
    const theirs = faultsOf(other.figures);
    const gaps = faultsOf(one.figures).map((fault, index) => fault - (theirs[index] ?? 0));
    return gaps.find((gap) => gap !== 0) ?? 0;
  });
}
