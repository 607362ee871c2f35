import { hash } from 'node:crypto';
import { describeCondition } from '@shared/domain/check-wording';
import { type GateCondition, type GateResult, holdsAtGate, type QualityGate } from '@shared/domain/checks';
import { type Finding, type Severity, severities } from '@shared/domain/review';
import { modeEdits } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import type { TaskRecord } from '../tasks/record';

/** Without the line, so that a dismissal outlasts an edit above the finding. */
export function findingKey({ path, message, severity }: Finding): string {
  return hash('sha256', JSON.stringify([path, message, severity]));
}

/** An override lapses when the change or the gate does. */
export function overrideKey({ patch, gate }: TaskRecord): string {
  return hash('sha256', JSON.stringify([patch?.baseTree, patch?.tree, gate]));
}

/** A finding without a category counts, or a reviewer that names none would open the gate. */
function isAbove({ severity, category = 'quality' }: Finding, limit: Severity): boolean {
  const counts = category === 'security' || category === 'quality';
  return counts && severities.indexOf(severity) > severities.indexOf(limit);
}

function findingsCondition({ row, patch }: TaskRecord, maxSeverity: Severity): GateCondition {
  const dismissed = new Set(row.options.dismissedFindings);
  const findings =
    patch?.review?.findings.flatMap((finding, index) =>
      isAbove(finding, maxSeverity) ? { index, dismissed: dismissed.has(findingKey(finding)) } : [],
    ) ?? null;
  return { kind: 'findings', passed: findings?.every((finding) => finding.dismissed) ?? false, maxSeverity, findings };
}

function conditionsOf(record: TaskRecord, { requiredChecks, minCoverage, maxSeverity }: QualityGate): GateCondition[] {
  const evidence = record.checks.filter(({ stale }) => !stale);
  const conditions = requiredChecks.map((command): GateCondition => {
    const result = evidence.find((check) => check.command === command);
    return { kind: 'check', passed: result?.passed ?? false, command, ran: result !== undefined };
  });
  if (minCoverage !== null) {
    const measured = evidence.flatMap(({ coverage }) => coverage ?? []);
    const actual = measured.length > 0 ? Math.min(...measured) : null;
    conditions.push({
      kind: 'coverage',
      passed: actual !== null && actual >= minCoverage,
      minimum: minCoverage,
      actual,
    });
  }
  return maxSeverity === null ? conditions : [...conditions, findingsCondition(record, maxSeverity)];
}

export function judgeGate(record: TaskRecord): GateResult | null {
  const { row, patch, gate } = record;
  const isAChangeOfItsOwn = modeEdits(row.mode) || row.planApproved;
  if (!gate || !patch?.changes.length || !isAChangeOfItsOwn) return null;
  const conditions = conditionsOf(record, gate);
  const passed = conditions.every((condition) => condition.passed);
  return { passed, overridden: !passed && row.options.gateOverride === overrideKey(record), conditions };
}

/** For every way of a change into the user's files. `asChecked` is false where only now a part is picked or edited. */
export function requireGate(record: TaskRecord, { asChecked = true } = {}): void {
  const gate = judgeGate(asChecked ? record : { ...record, checks: [] });
  if (!gate || !holdsAtGate({ gate })) return;
  const { id } = record.row;
  const causes = gate.conditions.filter(({ passed }) => !passed).map(describeCondition);
  throw new ForgeError(
    'PATCH_VALIDATION_FAILED',
    `The change fails the project's quality gate: ${causes.join('; ')}.`,
    {
      detail: `Nothing was written. Have it corrected, or override the gate in the window or with "forgepilot gate override ${id.slice(0, 8)}".`,
      recoverable: true,
      context: { taskId: id, gate },
    },
  );
}
