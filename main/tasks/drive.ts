import { isRunning, isWorking, type WorkingStatus } from '@shared/domain/task-status';
import { hasCode, toErrorData } from '@shared/errors';
import { checkAlone } from '../checks/alone';
import { checkFirst, needsFirstRun } from '../checks/first-run';
import { hasUntriedTests, tryNewTests } from '../checks/new-tests';
import { addRequiredChecks, lacksRequiredChecks } from '../checks/required';
import { findFolder } from '../projects/folders';
import { requireProjectInRoots } from '../tenants/roots';
import { recordWorkSoFar } from './changes';
import { type TaskRun, unlessStopped } from './context';
import { pauseAtLimit } from './limits';
import type { TaskRecord } from './record';
import { learnSecrets } from './secrets';
import { runChecks } from './steps/checking';
import { writeCode } from './steps/coding';
import { answerQuestion, makePlan } from './steps/planning';
import { prepareWorktree } from './steps/preparing';
import { recheck } from './steps/rechecking';
import { reviewChange, reviewUncommitted } from './steps/reviewing';

/**
 * A step does the work of one status, from what is in the log alone, and may be cut short and begun again at any point.
 * It is called until it has moved the task to another status.
 */
type Step = (run: TaskRun, record: TaskRecord) => Promise<void>;

const steps: Record<WorkingStatus, Step> = {
  analyzing: (run, record) => (record.row.mode === 'analyze' ? answerQuestion : makePlan)(run, record),
  approved: prepareWorktree,
  executing: writeCode,
  validating: (run, record) => (record.row.trial?.running ? recheck : runChecks)(run, record),
  reviewing: (run, record) => (record.row.mode === 'review' ? reviewUncommitted : reviewChange)(run, record),
};

function stepFor(status: WorkingStatus, record: TaskRecord): Step {
  if (record.row.options.checksOnly) return checkAlone;
  if (status === 'reviewing') return hasUntriedTests(record) ? tryNewTests : steps.reviewing;
  if (lacksRequiredChecks(record)) return addRequiredChecks;
  return status === 'analyzing' && needsFirstRun(record) ? checkFirst : steps[status];
}

/** Takes one step. Returns whether the task may have more to do. */
export async function advance(run: TaskRun): Promise<boolean> {
  const { ledger, ref, signal } = run;
  const record = await ledger.read(ref);
  const { status } = record.row;
  if (status === 'queued') {
    await ledger.change(ref, (task) => task.moveTo(task.row.resumeAt));
    return true;
  }
  if (!isWorking(status)) return false;
  await requireProjectInRoots(run, run.caller, record.project.path);
  await findFolder(record.project.path);
  try {
    signal.throwIfAborted();
    await unlessStopped(run, learnSecrets(run, record));
    await stepFor(status, record)(run, record);
  } catch (error) {
    const { unreadableCalls, budgetUsd } = toErrorData(error).context;
    if (!signal.aborted && typeof budgetUsd === 'number') {
      await pauseAtLimit(run, { limit: 'dailyBudget', value: budgetUsd });
      return true;
    }
    if (!signal.aborted && typeof unreadableCalls === 'number') {
      await pauseAtLimit(run, { limit: 'invalidReplies', value: unreadableCalls });
      return true;
    }
    if (signal.aborted || !hasCode(error, 'PROCESS_EXITED')) throw error;
    // The supervisor bounds this: past its limit, the next call fails with another code.
    const message = `${toErrorData(error).message} The task goes on with a new one.`;
    await ledger.change(ref, (task) => task.emit({ type: 'notice', notice: 'workerRestarted', message }));
  }
  return true;
}

export async function failTask(run: TaskRun, cause: unknown): Promise<void> {
  run.log.failure({ module: 'tasks', operation: 'step', task: run.ref.id }, cause);
  await recordWorkSoFar(run);
  const error = toErrorData(cause);
  await run.ledger.change(run.ref, (task) => {
    if (!isRunning(task.row.status)) return;
    task.moveTo('failed');
    task.row.error = error;
    // The user is told, so whichever model they resume with is their choice.
    if (error.code.startsWith('MODEL_')) task.row.model.environmentServer = null;
    task.emit({ type: 'failed', error });
  });
}
