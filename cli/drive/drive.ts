import type { Task } from '@shared/domain/task';
import { isRunning } from '@shared/domain/task-status';
import { ForgeError, hasCode, toErrorData } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import { type ExitCode, exitCodes } from '../exit-codes';
import type { Invocation } from '../invocation';
import { onInterrupt } from '../terminal/interrupt';
import { print, printJson } from '../terminal/output';
import { dim, paragraphs } from '../terminal/text';
import { colourPatch } from '../views/changes';
import { shortId, typed } from '../views/next-steps';
import { describeHeading, describeResult, describeStanding, describeWait } from '../views/task';
import { askInPlace } from './ask';
import { feedEvent } from './event-feed';
import { describeFailedChecks } from './failed-checks';
import { patchText } from './patch';
import { Progress } from './progress';
import { TaskWatch } from './watch';

interface DriveOptions {
  /** Sets an existing task going. Without it the task is new, and is shown from its first event. */
  act?: (broker: Broker, taskId: string) => Promise<Task>;
  /** Asks nothing even on a terminal, and ends with the diff. */
  unattended?: boolean;
  /** What `--json` prints beside the task's own fields. */
  moreJson?: (task: Task) => object;
}

function exitCodeOf({ status, checksOnly, verdict }: Task): ExitCode {
  if (status === 'completed') return checksOnly && verdict === 'failed' ? exitCodes.error : exitCodes.done;
  return ['failed', 'interrupted', 'cancelled', 'rolledBack'].includes(status) ? exitCodes.error : exitCodes.waiting;
}

/** Follows the task until it stops by itself, or until Ctrl-C has paused it. Returns whether Ctrl-C was pressed. */
async function followUntilStopped(broker: Broker, watch: TaskWatch): Promise<boolean> {
  let wasInterrupted = false;
  let stopListening = (): void => {};
  const pauseFailed = new Promise<never>((_resolve, reject) => {
    stopListening = onInterrupt(() => {
      wasInterrupted = true;
      broker.call('tasks.pause', { taskId: watch.task.id }).catch((error: Error) => {
        // The task may have stopped by itself in the meantime.
        if (isRunning(watch.task.status)) reject(error);
      });
    });
  });
  await Promise.race([watch.until(({ status }) => !isRunning(status)), pauseFailed]).finally(stopListening);
  return wasInterrupted;
}

/** Asks what the task waits for. Returns whether the task has moved on, by this answer or by one from elsewhere. */
async function settleInPlace(broker: Broker, watch: TaskWatch): Promise<boolean> {
  const { changed } = watch;
  const decided = await askInPlace(broker, watch.task, changed).catch((error: unknown) => {
    if (changed.aborted && hasCode(error, 'INVALID_TASK_STATE')) return null;
    throw error;
  });
  if (decided) {
    watch.update(decided);
    return true;
  }
  watch.assertConnected();
  if (changed.aborted) print(dim('The task has moved on elsewhere.'));
  return changed.aborted;
}

async function describeEnding(broker: Broker, task: Task, withPatch: boolean): Promise<string> {
  const hasResult = task.status === 'completed' || task.waitingFor?.kind === 'patch';
  if (!hasResult) return describeWait(broker, task);
  const patch = withPatch && task.changes.length > 0 && colourPatch(await patchText(broker, task.id));
  return paragraphs(patch, await describeFailedChecks(broker, task), describeResult(task));
}

async function driveToStop(
  invocation: Invocation,
  first: Task,
  { act, unattended = false }: DriveOptions,
): Promise<Task> {
  const broker = await invocation.broker();
  const progress = new Progress();
  const listener = invocation.json ? { event: feedEvent, delta() {} } : progress;
  if (!invocation.json) print(`${describeHeading(first)}\n`);
  const watch = await TaskWatch.start(invocation, first, act ? first.sequence : 0, listener);
  const acted = await act?.(broker, first.id);
  if (acted && acted.id !== first.id) return driveToStop(invocation, acted, { unattended });
  if (acted) watch.update(acted);

  let wasShown = false;
  for (;;) {
    const wasInterrupted = await followUntilStopped(broker, watch).finally(() => progress.endReply());
    if (wasInterrupted || unattended || !invocation.interactive || !watch.task.waitingFor) break;
    const hasMoved = await settleInPlace(broker, watch);
    wasShown = !isRunning(watch.task.status);
    if (!hasMoved) break;
  }
  const { task } = watch;
  if (!invocation.json) {
    print(`\n${paragraphs(!wasShown && (await describeEnding(broker, task, unattended)), describeStanding(task))}`);
  }
  return task;
}

/** Takes a task as far as it goes: to its end, or to a decision that nobody is there to make. */
export async function drive(invocation: Invocation, first: Task, options: DriveOptions = {}): Promise<ExitCode> {
  const task = await driveToStop(invocation, first, options).catch((error: unknown) => {
    if (!hasCode(error, 'PROCESS_EXITED')) throw error;
    const id = shortId(first);
    throw new ForgeError('PROCESS_EXITED', (error as Error).message, {
      detail: `Nothing is lost. "${typed(`show ${id}`)}" tells how the task stands, and "resume" continues it.`,
      recoverable: true,
      context: { taskId: first.id },
    });
  });
  const exitCode = exitCodeOf(task);
  if (invocation.json) {
    // Scripts may rely on `error` whenever the exit code is 1.
    const ended = new ForgeError('CANCELLED', 'The task was stopped from elsewhere.');
    printJson({
      ...task,
      ...options.moreJson?.(task),
      error: task.error ?? (exitCode === exitCodes.error ? toErrorData(ended) : null),
    });
  }
  return exitCode;
}

export async function actAndDrive(
  invocation: Invocation,
  id: string,
  act: (broker: Broker, taskId: string) => Promise<Task>,
): Promise<ExitCode> {
  const task = await (await invocation.broker()).call('tasks.get', { taskId: id });
  return drive(invocation, task, { act });
}
