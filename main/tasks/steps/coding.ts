import { settleSteps } from '../../modes/steps';
import { coderBriefing } from '../briefings';
import { recordChanges } from '../changes';
import { saveCheckpoint } from '../checkpoints';
import type { TaskRun } from '../context';
import { pauseIfOverLimit } from '../limits';
import type { TaskRecord } from '../record';
import { runTurn } from '../turn';

export async function writeCode(run: TaskRun, record: TaskRecord): Promise<void> {
  const opening = (): ReturnType<typeof coderBriefing> => coderBriefing(run, record);
  if ((await runTurn(run, { role: 'coder', thread: record.row.coderThread, opening })) === 'stopped') return;
  await recordChanges(run);
  if (await pauseIfOverLimit(run, 'turnEnd')) return;
  await run.ledger.change(run.ref, async (task) => {
    if (!task.row.options.inPlace) await saveCheckpoint(task, 'turn');
    if (task.row.inbox.length > 0) return;
    await settleSteps(task, { checksFollow: true });
    task.moveTo('validating');
  });
}
