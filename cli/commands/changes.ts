import path from 'node:path';
import type { Command } from 'commander';
import type { Task } from '@shared/domain/task';
import { ForgeError } from '@shared/errors';
import { patchBytes, patchText } from '../drive/patch';
import { UsageError } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { pipeBytes } from '../terminal/output';
import { askChoice } from '../terminal/prompt';
import { count, oneLine } from '../terminal/text';
import { colourPatch } from '../views/changes';
import { describeStanding } from '../views/task';
import { collect, TASK_ID_HELP } from './options';

async function diff(invocation: Invocation, taskId: string): Promise<void> {
  const broker = await invocation.broker();
  if (!invocation.json && !process.stdout.isTTY) return pipeBytes(patchBytes(broker, taskId));
  const patch = await patchText(broker, taskId);
  invocation.report({ patch }, () => (patch ? colourPatch(patch) : 'Nothing has changed.'));
}

/** As the task names its files, whether the user typed `./a`, `a\b` on Windows, or an absolute path. */
function inProject({ projectPath }: Task, file: string): string {
  return path.relative(projectPath, path.resolve(projectPath, file)).split(path.sep).join('/');
}

async function apply(invocation: Invocation, id: string, options: { file?: string[]; hunk?: string[] }): Promise<void> {
  const broker = await invocation.broker();
  const task = await broker.call('tasks.get', { taskId: id });
  const files = options.file?.map((file) => inProject(task, file));
  const applied = await broker.call('tasks.apply', { taskId: task.id, files, hunks: options.hunk });
  invocation.report(applied, () => describeStanding(applied));
}

async function confirmRollback({ title, applied, projectPath }: Task): Promise<void> {
  const question = applied
    ? `Undo "${title}" in ${count(applied.length, 'file')} of ${projectPath}?`
    : `Discard "${title}" and its unapplied change?`;
  if ((await askChoice(oneLine(question), ['yes', 'no'])) !== 'yes') {
    throw new ForgeError('CANCELLED', 'Nothing was rolled back.', { recoverable: true });
  }
}

async function rollback(invocation: Invocation, taskId: string, { yes }: { yes?: boolean }): Promise<void> {
  if (!yes && !invocation.interactive) {
    throw new UsageError('A rollback must be confirmed, and nobody is here to ask.', 'Add --yes.');
  }
  const broker = await invocation.broker();
  if (!yes) await confirmRollback(await broker.call('tasks.get', { taskId }));
  const task = await broker.call('tasks.rollback', { taskId });
  invocation.report(task, () => describeStanding(task));
}

export function addChangeCommands(program: Command): void {
  program
    .command('diff')
    .description("print a task's change as a patch that git apply accepts")
    .argument('<id>', TASK_ID_HELP)
    .action(action(diff));
  program
    .command('apply')
    .description('write the change to your files; stages and commits nothing')
    .argument('<id>', TASK_ID_HELP)
    .option('--file <path>', 'only this file, relative to the project (repeatable)', collect)
    .option('--hunk <id>', 'only this hunk, as "show" lists them (repeatable)', collect)
    .action(action(apply));
  program
    .command('rollback')
    .description('undo an applied task, or discard an unapplied one')
    .argument('<id>', TASK_ID_HELP)
    .option('--yes', 'do not ask first')
    .action(action(rollback));
}
