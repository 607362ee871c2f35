import { checkAnswer, settleAnswer } from '../../modes/citations';
import { analystBriefing, plannerBriefing } from '../briefings';
import { execScope, type TaskRun } from '../context';
import { MAX_INVALID_REPLIES, pauseAtLimit } from '../limits';
import type { TaskRecord } from '../record';
import { remind, runTurn } from '../turn';
import { prepareWorktreeMeanwhile } from '../worktrees';

async function remindOrPause(run: TaskRun, thread: string, text: string): Promise<void> {
  if (!(await remind(run, thread, text)))
    await pauseAtLimit(run, { limit: 'invalidReplies', value: MAX_INVALID_REPLIES });
}

export async function answerQuestion(run: TaskRun, record: TaskRecord): Promise<void> {
  const thread = 'analyst';
  if ((await runTurn(run, { role: 'analyst', thread, opening: () => analystBriefing(run, record) })) === 'stopped')
    return;
  const citations = await checkAnswer(run);
  const answered = await run.ledger.change(run.ref, async (task) => {
    if (task.row.summary === null) return false;
    if ((await settleAnswer(task, thread, citations)) && task.row.inbox.length === 0) task.complete();
    return true;
  });
  if (!answered) await remindOrPause(run, thread, 'Your reply was empty. Answer the request now.');
}

export async function makePlan(run: TaskRun, record: TaskRecord): Promise<void> {
  const opening = async (): ReturnType<typeof plannerBriefing> => {
    // Better to learn that git is missing now than after paying for a plan.
    if (record.row.mode !== 'plan') await run.exec.call('checkGit', { scope: execScope(run, record) });
    return plannerBriefing(run, record);
  };
  prepareWorktreeMeanwhile(run, record);
  const thread = 'planner';
  if ((await runTurn(run, { role: 'planner', thread, opening })) === 'stopped') return;
  await remindOrPause(
    run,
    thread,
    'A reply without a tool call moves nothing on. Call submit_plan, or ask_user if you must.',
  );
}
