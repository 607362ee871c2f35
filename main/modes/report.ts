import { describeCondition } from '@shared/domain/check-wording';
import { holdsAtGate } from '@shared/domain/checks';
import { acceptanceUnder } from '@shared/domain/exclusions';
import type { Remainder, TaskReport } from '@shared/domain/report';
import { describePlace, opinionsOn } from '@shared/domain/report-rules';
import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import type { Redactor } from '../gate/redact';

function outcomeOf({ status, mode, applied, commit, summary }: Task): TaskReport['outcome'] {
  if (isRunning(status)) return 'running';
  if (status === 'failed' || status === 'cancelled') return status;
  if (status === 'rolledBack') return applied?.length ? 'rolledBack' : 'discarded';
  if (status === 'paused' || status === 'interrupted') return 'stopped';
  if (status !== 'completed') return status === 'awaitingPatchApproval' ? 'ready' : 'waiting';
  if (applied) return 'applied';
  if (commit) return 'committed';
  return mode === 'review' ? 'reviewed' : mode === 'analyze' && summary ? 'answered' : 'completed';
}

const each = (kind: Remainder['kind'], subjects: string[] = []): Remainder[] =>
  subjects.map((subject) => ({ kind, subject }));
const when = (kind: Remainder['kind'], holds: boolean): Remainder[] => (holds ? [{ kind, subject: '' }] : []);

function decisions({ waitingFor, actions, error, changes }: Task): Remainder[] {
  return [
    ...each('error', error ? [`${error.message} ${error.detail}`.trim()] : []),
    ...when('answers', waitingFor?.kind === 'answers'),
    ...when('plan', waitingFor?.kind === 'plan'),
    ...each('tool', waitingFor?.kind === 'tool' ? [waitingFor.subject] : []),
    ...when('resume', actions.includes('resume')),
    ...when('patch', actions.includes('apply') && changes.length > 0),
  ];
}

function gaps(task: Task): Remainder[] {
  const { steps, checks, checkCommands, changes, review, citations, warnings } = task;
  const evidence = checks.filter(({ stale }) => !stale);
  const unrun = checkCommands.filter((line) => changes.length > 0 && !evidence.some(({ command }) => command === line));
  const undone = steps.filter(({ state, missing }) => state !== 'done' || missing.length > 0);
  const grave = review?.findings.filter(({ severity }) => severity !== 'info' && severity !== 'low');
  const unmet = changes.length > 0 ? opinionsOn(task).filter(({ met }) => met !== 'yes') : [];
  return [
    ...each(
      'failedCheck',
      evidence.filter(({ passed }) => !passed).map(({ command }) => command),
    ),
    ...each('unrunCheck', unrun),
    ...when('failuresOnly', task.failuresOf !== undefined),
    ...each(
      'gate',
      holdsAtGate(task) ? task.gate?.conditions.filter(({ passed }) => !passed).map(describeCondition) : [],
    ),
    ...warnings.map(({ kind, paths }) => ({ kind, subject: paths.join(', ') })),
    ...each(
      'step',
      undone.map(({ title }) => title),
    ),
    ...when('unreviewed', changes.length > 0 && !review),
    ...each('notShown', review?.notShown && [review.notShown.join(', ')]),
    ...each('finding', grave?.map(describePlace)),
    ...each(
      'criterion',
      unmet.map(({ text }) => text),
    ),
    ...each('problem', review?.openProblems),
    ...each('manualCheck', review?.manualChecks),
    ...each('citation', citations.filter(({ verified }) => !verified).map(describePlace)),
  ];
}

/** A report is made to be passed on, so the user's own words are masked too. */
export function buildReport(task: Task, redactor: Redactor): TaskReport {
  const { id, mode, status, model, attachments, reviewed, summary, steps, checkCommands, checks, verdict } = task;
  const { gate, newTests, review, citations, usage, error, createdAt, updatedAt } = task;
  const acceptanceOf = acceptanceUnder(task.excluded);
  const remaining = status === 'rolledBack' || isRunning(status) ? [] : [...decisions(task), ...gaps(task)];
  return {
    id,
    title: redactor.redact(task.title),
    goal: redactor.redact(task.goal),
    mode,
    status,
    outcome: outcomeOf(task),
    model,
    attachments,
    reviewed,
    summary,
    steps,
    files: task.changes.map((change) => {
      const { path, from, operation, additions, deletions } = change;
      return { path, from, operation, additions, deletions, acceptance: acceptanceOf(change) };
    }),
    checkCommands,
    checks,
    verdict,
    gate,
    newTests,
    review,
    criteria: opinionsOn(task).map((criterion) => ({ ...criterion, text: redactor.redact(criterion.text) })),
    citations,
    usage,
    error,
    remaining: remaining.map(({ kind, subject }) => ({ kind, subject: redactor.redact(subject) })),
    createdAt,
    updatedAt,
  };
}
