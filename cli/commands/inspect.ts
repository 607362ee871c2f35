import type { Command } from 'commander';
import { EventCursor } from '@shared/api/paging';
import type { MessageDelta, TaskEvent } from '@shared/domain/events';
import { isEnded } from '@shared/domain/task-status';
import { describeFailedChecks } from '../drive/failed-checks';
import { TaskWatch } from '../drive/watch';
import { action, type Invocation } from '../invocation';
import { outputClosed, printJson } from '../terminal/output';
import { dim, localTime, render } from '../terminal/text';
import { summariseEvent } from '../views/event';
import { describeTask, describeWait } from '../views/task';
import { TASK_ID_HELP } from './options';

/** The longest name of an event type. */
const TYPE_WIDTH = 'updated-from-checkout'.length;

async function show(invocation: Invocation, taskId: string, { waiting }: { waiting?: boolean }): Promise<void> {
  const broker = await invocation.broker();
  const task = await broker.call('tasks.refresh', { taskId });
  if (waiting) {
    const wait = await describeWait(broker, task);
    return invocation.report({ ...task, text: render(wait, false) }, () => wait || 'The task waits for nothing.');
  }
  const failures = invocation.json ? '' : await describeFailedChecks(broker, task);
  const text = invocation.json ? '' : await describeTask(broker, task, failures);
  invocation.report(task, () => text);
}

async function events(invocation: Invocation, taskId: string, { follow }: { follow?: boolean }): Promise<void> {
  const broker = await invocation.broker();
  const task = await broker.call('tasks.get', { taskId });
  const event = (next: TaskEvent): void =>
    invocation.report(next, () =>
      `${dim(localTime(next.time))}  ${next.type.padEnd(TYPE_WIDTH)}  ${summariseEvent(next)}`.trimEnd(),
    );
  if (!follow) return new EventCursor(task.id, event).catchUp(broker);

  const delta = (next: MessageDelta): void => (invocation.json ? printJson(next) : undefined);
  const watch = await TaskWatch.start(invocation, task, 0, { event, delta });
  await Promise.race([watch.until(({ status }) => isEnded(status)), outputClosed]);
}

export function addInspectCommands(program: Command): void {
  program
    .command('show')
    .description('show how a task stands')
    .argument('<id>', TASK_ID_HELP)
    .option('--waiting', 'only what it waits for; --json adds that to the task as "text"')
    .action(action(show));
  program
    .command('events')
    .description("print a task's timeline")
    .argument('<id>', TASK_ID_HELP)
    .option('--follow', 'keep printing until the task has ended')
    .action(action(events));
}
