import { showInvisible } from '@shared/domain/approvals';
import type { Change } from '@shared/domain/changes';
import { acceptanceUnder } from '@shared/domain/exclusions';
import type { Finding, Review } from '@shared/domain/review';
import type { Task } from '@shared/domain/task';
import { bold, cyan, dim, green, indent, lines, oneLine, red, table, yellow } from '../terminal/text';
import { t } from '../terminal/words';
import { typed } from './next-steps';
import { section } from './plan';

const operationLetters = { create: green('A'), modify: yellow('M'), delete: red('D'), rename: cyan('R') };

const testFlagWords: Record<NonNullable<Change['testFlag']>, string> = {
  deleted: 'deletes a test',
  skipped: 'skips a test',
  weakened: 'weakens a test',
};

export function describeOperation({ operation, path, from }: Pick<Change, 'operation' | 'path' | 'from'>): string[] {
  return [operationLetters[operation], showInvisible(from ? `${from} → ${path}` : path)];
}

export function describeChanges({ changes, excluded, applied }: Task, { inDetail = false } = {}): string {
  if (changes.length === 0) return '';
  const [acceptanceOf, rejectedHunks] = [acceptanceUnder(excluded), new Set(excluded.hunks)];
  const rejected = applied ? t`left out` : t`rejected`;
  const rows = changes.map((change) => {
    const size = change.binary ? dim(t`binary`) : `${green(`+${change.additions}`)} ${red(`-${change.deletions}`)}`;
    const notes = [
      { accepted: '', partly: t`partly ${rejected}`, rejected }[acceptanceOf(change)],
      change.testFlag && t(testFlagWords[change.testFlag]),
      change.editedByHand && t`edited by hand`,
    ].filter(Boolean);
    return [...describeOperation(change), size, notes.length > 0 ? yellow(notes.join(', ')) : ''];
  });
  const describeDetail = ({ reason, step, hunks }: Change): string => {
    const why = [step && `step ${step}`, reason && oneLine(reason)].filter(Boolean).join(': ');
    const places = hunks.map(
      ({ id, newStart }) => `${id} (line ${newStart}${rejectedHunks.has(id) ? `, ${rejected}` : ''})`,
    );
    return indent(lines(why, places.length > 0 && dim(`hunks: ${places.join(', ')}`)), 3);
  };
  const heads = table(rows).split('\n');
  const described = changes.map((change, row) => lines(heads[row], inDetail && describeDetail(change)));
  return lines(bold(t`Changes`), indent(described.join('\n')));
}

function describeFinding(finding: Finding, number: number, taskId: string): string {
  const { severity, category, path, line, message, trigger, suggestion, patch, patchProblem } = finding;
  const kind = (severity === 'high' || severity === 'critical' ? red : yellow)(t(severity));
  const details = lines(
    trigger && dim(t`When: ${trigger}`),
    suggestion && dim(t`Suggestion: ${suggestion}`),
    patch && lines(colourPatch(patch), dim(t`To take it: ${typed(`report ${taskId} --fix ${number}`)} | git apply`)),
    patchProblem && dim(t`The model's patch was dropped. ${t(patchProblem)}`),
  );
  return lines(
    `${kind} ${oneLine(path)}:${line} ${message}${category ? dim(` (${t(category)})`) : ''}`,
    indent(details),
  );
}

export function describeReview(review: Review, taskId: string): string {
  const { summary, findings, sideEffects, openProblems, manualChecks, notShown } = review;
  const described = findings.map((finding, index) => describeFinding(finding, index + 1, taskId));
  return lines(
    bold(t`Review`),
    indent(
      lines(
        summary,
        ...described,
        section('Side effects', sideEffects),
        section('Open problems', openProblems),
        section('Check by hand', manualChecks),
        section('Not shown whole to the reviewer', notShown?.map(oneLine)),
      ),
    ),
  );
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
  const text = patch.replaceAll('\r\n', '\n').replace(/\n$/, '');
  return showInvisible(text, { keepLayout: true }).split('\n').map(colourLine).join('\n');
}
