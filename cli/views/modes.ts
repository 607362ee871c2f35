import { describeSize } from '@shared/domain/attachment-rules';
import type { Citation, StepProgress } from '@shared/domain/modes';
import { describePlace, describeWarning, opinionsOn } from '@shared/domain/report-rules';
import { fillIn, reportWords } from '@shared/domain/report-words';
import type { Task } from '@shared/domain/task';
import { bold, cyan, dim, green, indent, lines, oneLine, red, yellow } from '../terminal/text';
import { t } from '../terminal/words';

const stepMarks = { pending: dim('○'), running: cyan('◐'), done: green('✓'), skipped: yellow('–') };
const opinionColours = { yes: green, no: red, unsure: yellow, unjudged: dim };

function titled(title: string, rows: string[]): string {
  return rows.length === 0 ? '' : lines(bold(t(title)), indent(lines(...rows)));
}

export function describeStepProgress({
  step,
  title,
  state,
  missing = [],
}: Omit<StepProgress, 'missing'> & Partial<StepProgress>): string {
  const notes = [
    state !== 'running' && t(reportWords.stepStates[state]),
    missing.length > 0 && fillIn(t(reportWords.missing), { items: missing.join(', ') }),
  ];
  return `${stepMarks[state]} ${t`Step ${step}: ${oneLine(title)}`}  ${dim(oneLine(notes.filter(Boolean).join('; ')))}`.trimEnd();
}

export function describePlanProgress({ steps }: Task): string {
  return titled('Steps', steps.map(describeStepProgress));
}

function describeCitation(citation: Citation): string {
  const place = oneLine(describePlace(citation));
  if (citation.problem) return `${red('✗')} ${place}  ${yellow(t(reportWords.citationProblems[citation.problem]))}`;
  return `${green('✓')} ${place}  ${dim(citation.excerpt)}`;
}

export function describeCitations(citations: Citation[], sentBack = false): string {
  const wrong = citations.filter(({ verified }) => !verified);
  if (sentBack) return titled('The answer goes back to the model, for these citations', wrong.map(describeCitation));
  return titled(
    t`Citations: ${citations.length - wrong.length} of ${citations.length} verified`,
    citations.map(describeCitation),
  );
}

export function describeCriteria(task: Task): string {
  const rows = opinionsOn(task).map(({ text, met, note }, index) =>
    lines(
      `${index + 1}. ${text}${task.review ? `  ${opinionColours[met](t(reportWords.opinions[met]))}` : ''}`,
      note && indent(dim(note), 3),
    ),
  );
  return titled(task.review ? reportWords.headings.criteria : 'Acceptance criteria', rows);
}

export function describeAttachments({ attachments }: Task): string {
  return titled(
    'Attached',
    attachments.map(({ name, bytes }) => `${oneLine(name)}  ${dim(describeSize(bytes))}`),
  );
}

export function describeWarnings({ warnings }: Task): string {
  return lines(...warnings.map((warning) => yellow(oneLine(t(describeWarning(warning))))));
}
