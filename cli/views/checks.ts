import {
  describeCondition,
  describeCounts,
  describeDiagnostic,
  describeStack,
  withoutChangeWords,
} from '@shared/domain/check-wording';
import { type CheckResult, type Diagnostic, holdsAtGate, type NewTests } from '@shared/domain/checks';
import type { Task } from '@shared/domain/task';
import { bold, dim, duration, green, indent, lines, oneLine, paragraphs, red, yellow } from '../terminal/text';
import { t } from '../terminal/words';
import { shortId, typed } from './next-steps';

const verdictNotes: Record<Task['verdict'], string> = {
  passed: '',
  failed: 'The checks do not pass.',
  notRun: 'Not every check has run on these files.',
  unchecked: 'Unchecked: this task has no checks. Name one with --check next time.',
};

const mark = (passed: boolean): string => (passed ? green('✓') : red('✗'));

function describeCheck(check: CheckResult): string {
  const { command, passed, stale, durationMs, part } = check;
  const note = stale ? yellow(t`stale: it ran on other files`) : dim(duration(durationMs));
  return lines(
    `${mark(passed)} ${oneLine(command)}  ${[note, t(describeCounts(check))].filter(Boolean).join('  ')}`,
    part && indent(dim(t`Only a part ran, and failed: ${oneLine(part)}`)),
  );
}

function describeNewTests({ onlyTests, tests }: NewTests): string {
  const described = tests.map(({ path, name, withoutChange }) => {
    const colour = withoutChange === 'fails' ? green : onlyTests ? dim : yellow;
    return `${oneLine(`${path}: ${name}`)}  ${colour(t(withoutChangeWords[withoutChange]))}`;
  });
  const note = onlyTests && t`The task changed only tests, so they ran on the code as it was.`;
  return lines(bold(t`New tests`), indent(lines(note, ...described) || t`None were found in the change.`));
}

export function describeGateResult(task: Task): string {
  const { gate, review } = task;
  if (!gate) return '';
  const conditions = gate.conditions.map((condition) => {
    const findings = (condition.kind === 'findings' ? (condition.findings ?? []) : []).map(({ index, dismissed }) => {
      const { severity, path, line, message } = review?.findings[index] ?? {};
      return (dismissed ? dim : yellow)(
        oneLine(`${index + 1}. ${severity} ${path}:${line} ${message}${dismissed ? t` (dismissed)` : ''}`),
      );
    });
    return lines(`${mark(condition.passed)} ${oneLine(t(describeCondition(condition)))}`, indent(lines(...findings)));
  });
  const isHeld = holdsAtGate(task) && task.actions.includes('apply');
  const wayOut =
    isHeld &&
    red(t`The gate holds this change. To apply it anyway: ${typed(`apply ${shortId(task)} --override-gate`)}`);
  return lines(bold(t`Quality gate`), indent(lines(...conditions, wayOut, gate.overridden && yellow(t`Overridden.`))));
}

export function describeChecks(task: Task): string {
  const { checks, changes, verdict, newTests } = task;
  if (changes.length === 0 && checks.length === 0) return '';
  const note = verdict !== 'passed' && (verdict === 'failed' ? red : yellow)(t(verdictNotes[verdict]));
  const onlyFailures =
    task.failuresOf &&
    yellow(t`Only the checks that had failed ran. To run all: ${typed(`checks rerun ${shortId(task)} --all`)}`);
  return paragraphs(
    lines(bold(t`Checks`), indent(lines(...checks.map(describeCheck), note, onlyFailures))),
    newTests && describeNewTests(newTests),
    describeGateResult(task),
  );
}

export function describeDiagnostics({ command, errors, warnings }: CheckResult, diagnostics: Diagnostic[]): string {
  const described = diagnostics.map((diagnostic) =>
    lines(
      diagnostic.origin === 'old' ? dim(describeDiagnostic(diagnostic)) : describeDiagnostic(diagnostic),
      ...describeStack(diagnostic).map((frame) => indent(dim(oneLine(frame)), 4)),
    ),
  );
  const more = errors + warnings - diagnostics.length;
  return lines(
    bold(t`Problems of ${oneLine(command)}`),
    indent(lines(...described, more > 0 && dim(t`and ${more} more`))),
  );
}
