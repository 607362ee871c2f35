import { failedOnlyAsBefore } from '@shared/domain/check-wording';
import type { Check } from '@shared/domain/project';
import type { ErrorData } from '@shared/errors';
import { withOrigins } from '../../checks/baseline';
import { runAffectedFirst } from '../../checks/parts';
import { learnFromChecks } from '../../lessons/learning';
import { readSettings } from '../../settings';
import { admitCheck } from '../../tools/engine-checks';
import type { CommandReport } from '../commands';
import { type TaskRun } from '../context';
import { renewedAllowance } from '../limits';
import type { TaskRecord } from '../record';
import type { TaskChange } from '../task-change';

const isOld = ({ checked }: CommandReport): boolean => checked !== undefined && failedOnlyAsBefore(checked.summary);

function spendRepair(task: TaskChange, maxRepairs: number): boolean {
  const { counters, patchVersion } = task.row;
  // A coder that has seen these failures and changed nothing would only say so again, after another run of the checks.
  const gaveUp = counters.repairs > 0 && counters.repairedPatch === patchVersion;
  const canRepair = !gaveUp && counters.repairs < maxRepairs;
  if (canRepair) {
    counters.repairedPatch = patchVersion;
    task.emit({ type: 'repair-started', attempt: ++counters.repairs, of: maxRepairs });
  } else {
    const message = `The checks still fail, and ${gaveUp ? 'the model found nothing to change' : 'no repairs are left'}.`;
    task.emit({ type: 'notice', notice: 'repairsExhausted', message });
  }
  return canRepair;
}

/** They cost no repair. The coder hears of them once, because the request may be to fix just them. */
function askOnceAboutOld(task: TaskChange, maxRepairs: number): boolean {
  const asks = maxRepairs > 0 && !task.row.options.toldOfOldFailures;
  const next = asks ? 'The model is asked once whether they are part of the request.' : 'No repair is spent on them.';
  if (asks) task.row.options.askedAboutOldAt = task.row.patchVersion;
  task.emit({
    type: 'notice',
    notice: 'oldFailures',
    message: `The checks fail just as they did before the change. ${next}`,
  });
  return asks;
}

/** A coder that answers that question with an edit has taken them on, and a second wrong attempt can be repaired too. */
function hasTakenOnOld({ row: { mode, options, patchVersion } }: TaskChange): boolean {
  return mode === 'fix' || (options.askedAboutOldAt ?? patchVersion) !== patchVersion;
}

function repairRequest({ row }: TaskChange, hasOld: boolean): string {
  const aboutOld =
    row.mode === 'fix'
      ? 'Those marked [there before] are what this task is to fix, unless the request says otherwise.'
      : 'Those marked [there before] failed the same way without your change: fix them if the request covers them.';
  return [
    'These checks failed. Fix the cause, and do not weaken a test to make it pass.',
    ...(hasOld ? [aboutOld] : []),
    'If a failure has nothing to do with your change or the request, say so and leave it.',
  ].join(' ');
}

/** Returns whether the coder has another attempt. */
async function sendBackForRepair(task: TaskChange, failures: CommandReport[], lessons: string): Promise<boolean> {
  const { maxRepairs } = await readSettings(task.tables);
  const isFree = !hasTakenOnOld(task) && failures.every(isOld);
  const goesBack = (isFree ? askOnceAboutOld : spendRepair)(task, maxRepairs);
  const hasOld = failures.some(({ checked }) => checked?.summary.origins?.old);
  if (hasOld && goesBack) task.row.options.toldOfOldFailures = true;

  // Also when no attempt is left, so that the coder knows what is wrong if the user asks it to go on.
  const newFirst = failures.toSorted((one, other) => Number(isOld(one)) - Number(isOld(other)));
  await task.appendMessage(task.row.coderThread, {
    kind: 'user',
    clearable: true,
    text: [repairRequest(task, hasOld), ...newFirst.map(({ text }) => text), lessons].filter(Boolean).join('\n\n'),
  });
  return goesBack;
}

interface ChecksOutcome {
  failures: CommandReport[];
  refusals: ErrorData[];
  /** The task now waits for the user. */
  hasAsked?: true;
}

async function runEachCheck(run: TaskRun, checks: Check[]): Promise<ChecksOutcome> {
  const outcome: ChecksOutcome = { failures: [], refusals: [] };
  for (const check of checks) {
    // For each anew: the user can lower the project's trust at any moment.
    const admission = await admitCheck(run, check);
    if (admission === 'asked') return { ...outcome, hasAsked: true };
    if (admission !== 'allowed') {
      outcome.refusals.push(admission);
      continue;
    }
    const report = await runAffectedFirst(run, check);
    // No edit installs a missing program.
    if (!report.passed && report.error?.code !== 'PROCESS_START_FAILED') outcome.failures.push(report);
  }
  return outcome;
}

function tellOfRefusal(task: TaskChange, { code, message: cause }: ErrorData): void {
  if (code !== 'PROJECT_NOT_TRUSTED') return task.emit({ type: 'notice', notice: 'checksRefused', message: cause });
  const message = 'The checks were not run, because this project is not trusted to run commands.';
  task.emit({ type: 'notice', notice: 'checksNotTrusted', message });
}

export async function runChecks(run: TaskRun, { row, patch }: TaskRecord): Promise<void> {
  let outcome = await runEachCheck(run, row.options.checks);
  // A check that formats or generates has changed the files under the results. The second time it finds nothing to do.
  const filesChanged = (await run.ledger.row(run.ref)).patchVersion !== row.patchVersion;
  if (filesChanged && !outcome.hasAsked && outcome.failures.length === 0)
    outcome = await runEachCheck(run, row.options.checks);
  const { refusals, hasAsked } = outcome;
  if (hasAsked) return;
  const failures = patch ? await withOrigins(run, outcome.failures, patch.baseTree) : outcome.failures;
  const lessons = await learnFromChecks(
    run,
    failures.map(({ text }) => text),
  );

  await run.ledger.change(run.ref, async (task) => {
    delete task.row.options.rerunsFailuresOf;
    if (refusals[0]) tellOfRefusal(task, refusals[0]);
    const repairs = failures.length > 0 && (await sendBackForRepair(task, failures, lessons));
    if (!repairs) {
      Object.assign(task.row.counters, renewedAllowance);
      delete task.row.options.askedAboutOldAt;
    }
    task.moveTo(repairs || task.row.inbox.length > 0 ? 'executing' : 'reviewing');
  });
}
