import type { Landing, LandingRun } from '@shared/domain/landing';
import { isUnderWay, type LandingStatus, trialStatuses } from '@shared/domain/landing-rules';
import {
  bold,
  count,
  cyan,
  dim,
  duration,
  green,
  indent,
  lines,
  localTime,
  oneLine,
  paragraphs,
  red,
  table,
  yellow,
} from '../terminal/text';
import { describeError } from './error';
import { describeSteps, shortId, type Step, typed } from './next-steps';

const statusWords: Record<LandingStatus, string> = {
  merging: cyan('merging the tasks'),
  checking: cyan('running the checks'),
  ready: yellow('ready to apply'),
  outdated: dim('out of date'),
  applying: cyan('applying'),
  applied: green('applied'),
  failed: red('failed'),
  cancelled: dim('cancelled'),
  interrupted: red('interrupted'),
};

export function describeLandingStatus({ status }: Landing): string {
  return statusWords[status];
}

export function runsOf({ setup, checks }: Landing): LandingRun[] {
  return setup ? [setup, ...checks] : checks;
}

export function describeRun({ command, state, exitCode, error, durationMs }: LandingRun): string {
  const line = oneLine(command);
  if (state === 'running') return dim(`› ${line}`);
  if (state === 'queued') return yellow(`${line} waits for the checks of other tasks.`);
  if (state === 'notRun' || state === 'stopped') return dim(`- ${line}  ${state === 'notRun' ? 'not run' : state}`);
  const outcome = error?.message ?? (state === 'passed' ? '' : `exit ${exitCode}`);
  const note = dim([outcome, duration(durationMs ?? 0)].filter(Boolean).join(', '));
  return `${state === 'passed' ? green('✓') : red('✗')} ${line}  ${note}`;
}

export function describeLandingHeading(landing: Landing): string {
  const rows = landing.tasks.map((task) => [dim(shortId(task)), oneLine(task.title)]);
  return lines(bold(`${count(rows.length, 'task')} together`), indent(table(rows)));
}

function describeConflicts({ conflicts }: Landing): string {
  const rows = conflicts.map(({ taskId, path, otherTaskIds }) => {
    const others = otherTaskIds.map((id) => shortId({ id })).join(', ');
    return [oneLine(path), `${shortId({ id: taskId })} with ${others || 'your own changes'}`];
  });
  return rows.length === 0 ? '' : lines(bold('Conflicts'), indent(table(rows)));
}

function nextSteps(landing: Landing): Step[] {
  const { status, tasks } = landing;
  const [id, taskIds] = [shortId(landing), tasks.map(shortId)];
  if (status === 'applied') return taskIds.map((task) => [`rollback ${task} --yes`, 'undo this task alone']);
  const hasOutput = runsOf(landing).some(({ output }) => output);
  const hasStopped = !isUnderWay(landing);
  const canApply = status === 'ready' || (status === 'applying' && hasStopped);
  const offers: [isOffered: boolean, ...Step][] = [
    [hasOutput, `landings output ${id}`, "read the checks' output"],
    [trialStatuses.includes(status), `landings cancel ${id}`, 'stop the trial'],
    [canApply, `landings apply ${id}`, 'write all of them to your files'],
    [hasStopped && !canApply, `land ${taskIds.join(' ')}`, 'try again'],
  ];
  return offers.filter(([isOffered]) => isOffered).map(([, ...step]) => step);
}

/** How it stands, and what to type next. */
export function describeLandingOutcome(landing: Landing): string {
  const { applied, checks, stale, warnings, error, status } = landing;
  const isUnchecked = checks.length === 0 && (status === 'ready' || status === 'applied');
  return paragraphs(
    lines(...warnings.map(yellow)),
    describeConflicts(landing),
    lines(
      `Landing ${shortId(landing)}: ${describeLandingStatus(landing)}.`,
      applied && `Applied to ${count(applied.length, 'file')}. Nothing is staged or committed.`,
      isUnchecked && yellow('These tasks have no checks, so nothing has tested them together.'),
      stale && yellow('Your files changed after the trial began, so the checks did not run on exactly this result.'),
      error && describeError(error),
    ),
    describeSteps(nextSteps(landing)),
  );
}

export function describeLandings(landings: Landing[]): string {
  if (landings.length === 0) return `No landings yet. "${typed('land ID ID')}" checks and applies tasks together.`;
  return table([
    ['ID', 'STATUS', 'STARTED', 'TASKS'].map(dim),
    ...landings.map((landing) => [
      shortId(landing),
      describeLandingStatus(landing),
      localTime(landing.createdAt),
      landing.tasks.map(shortId).join(' '),
    ]),
  ]);
}
