import type { Command } from 'commander';
import type { Task } from '@shared/domain/task';
import type { Broker } from '@shared/node/broker-client';
import { drive } from '../drive/drive';
import type { ExitCode } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { describeStanding } from '../views/task';
import { TASK_ID_HELP } from './options';

async function actAndDrive(
  invocation: Invocation,
  id: string,
  act: (broker: Broker, taskId: string) => Promise<Task>,
): Promise<ExitCode> {
  const task = await (await invocation.broker()).call('tasks.get', { taskId: id });
  return drive(invocation, task, { act });
}

async function halt(invocation: Invocation, method: 'tasks.pause' | 'tasks.cancel', taskId: string): Promise<void> {
  const task = await (await invocation.broker()).call(method, { taskId });
  invocation.report(task, () => describeStanding(task));
}

export function addSteerCommands(program: Command): void {
  const command = (name: string, description: string): Command =>
    program.command(name).description(description).argument('<id>', TASK_ID_HELP);

  command('approve', 'approve the pending plan or request, and drive on').action(
    action((invocation, id: string) =>
      actAndDrive(invocation, id, (broker, taskId) => broker.call('tasks.approve', { taskId })),
    ),
  );
  command('reject', 'reject the pending plan or request, and drive on')
    .option('--message <text>', 'what the model should do instead')
    .action(
      action((invocation, id: string, { message }: { message?: string }) =>
        actAndDrive(invocation, id, (broker, taskId) => broker.call('tasks.reject', { taskId, message })),
      ),
    );
  command('answer', "answer the task's questions")
    .argument('<text...>', 'one answer for each question, in order, each in quotes')
    .action(
      action((invocation, id: string, answers: string[]) =>
        actAndDrive(invocation, id, (broker, taskId) => broker.call('tasks.answer', { taskId, answers })),
      ),
    );
  command('send', 'add a message to the conversation')
    .argument('<text>', 'the message, in quotes')
    .action(
      action((invocation, id: string, text: string) =>
        actAndDrive(invocation, id, (broker, taskId) => broker.call('tasks.send', { taskId, text })),
      ),
    );
  command('pause', 'stop a task for now').action(
    action((invocation, id: string) => halt(invocation, 'tasks.pause', id)),
  );
  command('resume', 'continue a paused, interrupted or failed task').action(
    action((invocation, id: string) =>
      actAndDrive(invocation, id, (broker, taskId) => broker.call('tasks.resume', { taskId })),
    ),
  );
  command('cancel', 'end a task; your files stay as they are').action(
    action((invocation, id: string) => halt(invocation, 'tasks.cancel', id)),
  );
}
