import type { Task } from '@shared/domain/task';
import type { Broker } from '@shared/node/broker-client';
import { describeFailedChecks } from '../drive/failed-checks';
import { count, dim, green, paragraphs, yellow } from '../terminal/text';
import { t } from '../terminal/words';
import { describeError } from '../views/error';
import { describeResult, describeWait } from '../views/task';

/** What a task that has stopped shows under its conversation. */
export async function describeStop(broker: Broker, task: Task): Promise<string> {
  const { status, waitingFor, applied, error } = task;
  // The questions are in the conversation already.
  if (waitingFor?.kind === 'answers') return '';
  const hasResult = status === 'completed' || waitingFor?.kind === 'patch';
  return paragraphs(
    hasResult && (await describeFailedChecks(broker, task)),
    hasResult ? describeResult(task) : await describeWait(broker, task),
    error && describeError(error),
    status === 'paused' && !waitingFor && yellow(t`Paused. Nothing is lost.`),
    status === 'completed' &&
      applied &&
      `${green('✓')} ${t`Applied to ${count(applied.length, 'file')}.`} ${dim(t`/rollback undoes it.`)}`,
  );
}
