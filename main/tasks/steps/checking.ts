import type { Check } from '@shared/domain/project';
import type { ErrorData } from '@shared/errors';
import { learnFromChecks } from '../../lessons/learning';
import { readSettings } from '../../settings';
import { admitCheck } from '../../tools/engine-checks';
import { type CommandReport, runCommand } from '../commands';
import { type TaskRun } from '../context';
import { renewedAllowance } from '../limits';
import type { TaskRecord } from '../record';
import type { TaskChange } from '../task-change';

/** Returns whether the coder has another attempt. */
async function sendBackForRepair(task: TaskChange, failures: CommandReport[]): Promise<boolean> {
  const { maxRepairs } = await readSettings(task.tables);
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

  // Also when no attempt is left, so that the coder knows what is wrong if the user asks it to go on.
  const request =
    'These checks failed. Fix the cause, and do not weaken a test to make it pass. ' +
    'If a failure has nothing to do with your change, say so and leave it.';
  await task.appendMessage(task.row.coderThread, {
    kind: 'user',
    clearable: true,
    text: [request, ...failures.map(({ text }) => text)].join('\n\n'),
  });
  return canRepair;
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
    const report = await runCommand(run, { ...check, callId: null });
    run.signal.throwIfAborted();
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

export async function runChecks(run: TaskRun, { row }: TaskRecord): Promise<void> {
  let outcome = await runEachCheck(run, row.options.checks);
  // A check that formats or generates has changed the files under the results. The second time it finds nothing to do.
  const filesChanged = (await run.ledger.row(run.ref)).patchVersion !== row.patchVersion;
  if (filesChanged && !outcome.hasAsked && outcome.failures.length === 0)
    outcome = await runEachCheck(run, row.options.checks);
  const { failures, refusals, hasAsked } = outcome;
  if (hasAsked) return;
  await learnFromChecks(
    run,
    failures.map(({ text }) => text),
  );

  await run.ledger.change(run.ref, async (task) => {
    if (refusals[0]) tellOfRefusal(task, refusals[0]);
    const repairs = failures.length > 0 && (await sendBackForRepair(task, failures));
    if (!repairs) Object.assign(task.row.counters, renewedAllowance);
    task.moveTo(repairs || task.row.inbox.length > 0 ? 'executing' : 'reviewing');
  });
}
