// Results of checks in English, for the model, the command line and errors.
import type { CheckSummary, Diagnostic, GateCondition, NewTest, Origin } from './checks';
import type { RunPurpose } from './vocabulary';

export const purposeWords: Record<RunPurpose, string> = {
  baseline: 'before the change',
  affected: 'affected packages',
  failedTests: 'failed tests',
  withoutChange: 'new tests without the change',
};

export const originWords: Record<Origin, string> = {
  new: 'new',
  changed: 'failed differently before',
  old: 'there before',
};

export const withoutChangeWords: Record<NewTest['withoutChange'], string> = {
  fails: 'fails without the change',
  passes: 'does not fail without the change',
  doesNotLoad: 'does not build or load without the change',
  sameFile: 'shares its file with the code, so it was not tried without the change',
  unknown: 'the output does not tell whether it fails without the change',
};

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function failedOnlyAsBefore({ origins }: Pick<CheckSummary, 'origins'>): boolean {
  return origins !== null && origins.old > 0 && origins.new + origins.changed === 0;
}

/** Such as "tests: 2 failed, 1 passed; 1 new, 1 there before". Empty where there is nothing to tell. */
export function describeCounts({ tests, errors, warnings, coverage, origins }: CheckSummary): string {
  const listed = <Name extends string>(counts: Record<Name, number>, words: Record<Name, string>): string =>
    (Object.keys(words) as Name[]).flatMap((name) => (counts[name] ? `${counts[name]} ${words[name]}` : [])).join(', ');
  return [
    tests && `tests: ${listed(tests, { failed: 'failed', passed: 'passed', skipped: 'skipped' }) || 'none'}`,
    errors > (tests?.failed ?? 0) && counted(errors, 'error'),
    origins && listed(origins, originWords),
    warnings > 0 && counted(warnings, 'warning'),
    coverage !== null && `coverage ${coverage}%`,
  ]
    .filter(Boolean)
    .join('; ');
}

export function describePlace({ path, line, column }: Pick<Diagnostic, 'path' | 'line' | 'column'>): string {
  return path === null ? '' : [path, line, column].filter((part) => part !== null).join(':');
}

export function describeStack({ stack = [] }: Diagnostic): string[] {
  return stack.map((frame) => `at ${describePlace(frame)}`);
}

export function describeDiagnostic(diagnostic: Diagnostic): string {
  const { severity, code, test, message, origin } = diagnostic;
  const heading = [
    origin && `[${originWords[origin]}]`,
    describePlace(diagnostic),
    severity,
    code,
    test && `in "${test}"`,
  ];
  return `${heading.filter(Boolean).join(' ')}: ${message.replaceAll('\n', '\n    ')}`;
}

export function describeCondition(condition: GateCondition): string {
  if (condition.kind === 'check')
    return `${condition.command} ${condition.passed ? 'passed' : condition.ran ? 'failed' : 'has not run on this change'}`;
  if (condition.kind === 'coverage') {
    const { actual, minimum } = condition;
    return `coverage is ${actual === null ? 'unknown' : `${actual}%`}, and must be at least ${minimum}%`;
  }
  const open = condition.findings?.filter(({ dismissed }) => !dismissed).length;
  if (open === undefined) return 'the change has no review, so its findings are unknown';
  return `${counted(open, 'open security or quality finding')} above ${condition.maxSeverity}`;
}
