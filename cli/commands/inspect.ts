import path from 'node:path';
import type { Command } from 'commander';
import { EventCursor, listAllTasks } from '@shared/api/paging';
import type { MessageDelta, TaskEvent } from '@shared/domain/events';
import type { Task } from '@shared/domain/task';
import { isEnded } from '@shared/domain/task-status';
import { describeFailedChecks } from '../drive/failed-checks';
import { TaskWatch } from '../drive/watch';
import { action, type Invocation } from '../invocation';
import { outputClosed, printJson } from '../terminal/output';
import { dim, localTime, oneLine, table } from '../terminal/text';
import { summariseEvent } from '../views/event';
import { shortId, typed } from '../views/next-steps';
import { describeStatus, describeTask } from '../views/task';
import { TASK_ID_HELP } from './options';

/** The longest name of an event type. */
const TYPE_WIDTH = 'updated-from-checkout'.length;

function describeTasks(tasks: Task[]): string {
  if (tasks.length === 0) return `No tasks yet. Start one with: ${typed('run "…"')}`;
  const rows = tasks.map((task) => [
    shortId(task),
    describeStatus(task.status),
    dim(localTime(task.updatedAt).replace(/:\d\d$/, '')),
    oneLine(path.basename(task.projectPath)),
    oneLine(task.title),
  ]);
  return table([['ID', 'STATUS', 'UPDATED', 'PROJECT', 'TITLE'].map(dim), ...rows]);
}

async function listTasks(invocation: Invocation): Promise<void> {
  const project = invocation.namedFolder === undefined ? undefined : await invocation.openProject();
  const tasks = await listAllTasks(await invocation.broker(), project?.id);
  invocation.report({ tasks }, () => describeTasks(tasks));
}

async function show(invocation: Invocation, taskId: string): Promise<void> {
  const broker = await invocation.broker();
  const task = await broker.call('tasks.refresh', { taskId });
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
  program.command('tasks').description("list all tasks, or with -C one project's").action(action(listTasks));
  program.command('show').description('show how a task stands').argument('<id>', TASK_ID_HELP).action(action(show));
  program
    .command('events')
    .description("print a task's timeline")
    .argument('<id>', TASK_ID_HELP)
    .option('--follow', 'keep printing until the task has ended')
    .action(action(events));
}
