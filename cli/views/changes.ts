import type { Change } from '@shared/domain/changes';
import type { Review } from '@shared/domain/review';
import type { CheckResult, Task } from '@shared/domain/task';
import { bold, cyan, dim, duration, green, indent, lines, oneLine, red, table, yellow } from '../terminal/text';

const operationLetters = { create: green('A'), modify: yellow('M'), delete: red('D'), rename: cyan('R') };

function changeRow(change: Change, withHunks: boolean): string[] {
  const name = oneLine(change.from ? `${change.from} → ${change.path}` : change.path);
  const size = change.binary ? dim('binary') : `${green(`+${change.additions}`)} ${red(`-${change.deletions}`)}`;
  const hunks = withHunks ? change.hunks.map(({ id, newStart }) => `${id} (line ${newStart})`).join(', ') : '';
  return [operationLetters[change.operation], name, size, hunks && dim(`hunks: ${hunks}`)];
}

export function describeChanges(changes: Change[], { withHunks = false } = {}): string {
  const rows = changes.map((change) => changeRow(change, withHunks));
  return rows.length === 0 ? '' : lines(bold('Changes'), indent(table(rows)));
}

function describeCheck({ command, passed, stale, durationMs }: CheckResult): string {
  const note = stale ? yellow('the files have changed since') : dim(duration(durationMs));
  return `${passed ? green('✓') : red('✗')} ${oneLine(command)}  ${note}`;
}

const verdictNotes: Record<Task['verdict'], string> = {
  passed: '',
  failed: red('The checks do not pass.'),
  notRun: yellow('Not every check has run on these files.'),
  unchecked: yellow('Unchecked: this task has no checks. Name one with --check next time.'),
};

export function describeChecks({ checks, changes, verdict }: Task): string {
  if (changes.length === 0 && checks.length === 0) return '';
  return lines(bold('Checks'), indent(lines(...checks.map(describeCheck), verdictNotes[verdict])));
}

export function describeReview({ summary, findings }: Review): string {
  const described = findings.map(({ severity, path, line, message, trigger, suggestion }) =>
    lines(
      `${(severity === 'high' || severity === 'critical' ? red : yellow)(severity)} ${oneLine(path)}:${line} ${message}`,
      trigger && indent(dim(`When: ${trigger}`)),
      suggestion && indent(dim(`Suggestion: ${suggestion}`)),
    ),
  );
  return lines(bold('Review'), indent(lines(summary, ...described)));
}

export function colourPatch(patch: string): string {
  let isInHunk = false;
  const colourLine = (line: string): string => {
    if (line.startsWith('diff --git ')) isInHunk = false;
    else if (line.startsWith('@@')) {
      isInHunk = true;
      return cyan(line);
    }
    if (!isInHunk) return line.startsWith('diff') ? bold(line) : dim(line);
    return line.startsWith('+') ? green(line) : line.startsWith('-') ? red(line) : line;
  };
  return patch.replace(/\n$/, '').split(/\r?\n/).map(colourLine).join('\n');
}
