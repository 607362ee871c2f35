import { describeWarning } from '@shared/domain/report-rules';
import { ForgeError, hasCode, toErrorData } from '@shared/errors';
import { auditApplyInAdvance } from '../../audit/decisions';
import { passesGate } from '../../checks/present';
import { judgePursuit } from '../../conversation/pursuit';
import { divideReview } from '../../modes/review-parts';
import { settleSteps } from '../../modes/steps';
import { modeWarnings } from '../../modes/warnings';
import { reviewerBriefing } from '../briefings';
import { recordChanges } from '../changes';
import { rejectsEverything } from '../choice';
import type { TaskRun } from '../context';
import { MAX_INVALID_REPLIES } from '../limits';
import { loadRecord, type TaskRecord, verdictOf } from '../record';
import type { TaskChange } from '../task-change';
import { remind, runTurn } from '../turn';
import { applyTask } from '../user-files';

function needsReview({ patch }: TaskRecord): boolean {
  return patch !== null && patch.changes.length > 0 && patch.review === null;
}

/** Each patch, or part of one, gets a reviewer who has not seen the earlier ones. Returns false if the model will not submit a review. */
async function askReviewer(run: TaskRun, record: TaskRecord): Promise<boolean> {
  if (record.row.counters.invalidReplies >= MAX_INVALID_REPLIES) return false;
  const earlierParts = record.row.progress?.parts?.reviews.length;
  const since = record.row.options.pursuit?.since;
  const round = `${record.row.patchVersion}${since ? `-goal-${since}` : ''}`;
  const thread = `reviewer-${round}${earlierParts ? `-${earlierParts + 1}` : ''}`;
  const ending = await runTurn(run, { role: 'reviewer', thread, opening: () => reviewerBriefing(run, record) });
  if (ending === 'replied') await remind(run, thread, 'Finish by calling submit_review.');
  return true;
}

function noteIfEmpty(task: TaskChange, { patch }: TaskRecord, message: string): void {
  if (!patch?.changes.length) task.emit({ type: 'notice', notice: 'noChanges', message });
}

/** Mode `review`: the change is the user's own, be it uncommitted, committed or a patch, and there is nothing to apply. */
export async function reviewUncommitted(run: TaskRun, record: TaskRecord): Promise<void> {
  if (!record.patch) return void (await recordChanges(run));
  if (needsReview(record)) {
    if (!record.row.progress?.parts) return divideReview(run, record);
    if (await askReviewer(run, record)) return;
    throw new ForgeError('MODEL_RESPONSE_INVALID', 'The model did not submit a review.', {
      detail: 'Resume to ask again, or choose a model that calls tools reliably.',
      recoverable: true,
    });
  }
  await run.ledger.change(run.ref, (task) => {
    const label = task.row.options.reviewed?.label;
    noteIfEmpty(
      task,
      record,
      label ? `${label} changes no file of this project.` : 'There are no uncommitted changes to review.',
    );
    task.complete();
  });
}

export async function reviewChange(run: TaskRun, record: TaskRecord): Promise<void> {
  const { ledger, ref } = run;
  if (record.row.progress?.steps?.some(({ state }) => state === 'running')) await ledger.change(ref, settleSteps);
  const goOnUnreviewed = (error: unknown): false => {
    // A review is advice. Asking again would end the same way, and keep the change from the user.
    if (hasCode(error, 'MODEL_CONTEXT_OVERFLOW', 'MODEL_RESPONSE_INVALID')) return false;
    throw error;
  };
  if (record.row.inbox.length === 0 && needsReview(record) && (await askReviewer(run, record).catch(goOnUnreviewed)))
    return;

  // The worktree is removed after an apply, so anything edited there since the checks must be noticed first.
  if (record.row.options.apply) await recordChanges(run);
  run.signal.throwIfAborted();
  const toApply = await ledger.change(ref, async (task): Promise<TaskRecord | void> => {
    if (task.row.inbox.length > 0) return task.moveTo('executing');
    const present = await loadRecord(task.tables, task.row);
    await settleSteps(task);
    const goal = await judgePursuit(task, present);
    if (goal === 'retry') return;
    for (const warning of modeWarnings(present))
      task.emit({ type: 'notice', notice: 'modeWarning', message: describeWarning(warning) });
    noteIfEmpty(task, present, 'The task changed no files.');
    if (needsReview(present))
      task.emit({ type: 'notice', notice: 'reviewMissing', message: 'The model did not review this change.' });

    const isSound = ['passed', 'unchecked'].includes(verdictOf(present)) && present.patch?.tree === record.patch?.tree;
    if (!task.row.options.apply || goal === 'unmet' || !isSound || !passesGate(present) || rejectsEverything(present))
      return task.offerPatch();
    // From here on a message could no longer reach the coder, so none is accepted.
    task.row.writing = 'apply';
    return present;
  });
  if (!toApply) return;
  await auditApplyInAdvance(run, toApply)
    .then(() => applyTask(run, toApply))
    .catch((error: unknown) =>
      ledger.change(ref, (task) => {
        task.row.writing = null;
        task.offerPatch(toErrorData(error));
      }),
    );
}
