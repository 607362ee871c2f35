import { type Command, Option } from 'commander';
import type { Task } from '@shared/domain/task';
import { type TaskBase, taskBases } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import { actAndDrive, drive } from '../drive/drive';
import type { ExitCode } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { paragraphs } from '../terminal/text';
import { describeChecks, describeDiagnostics } from '../views/checks';
import { typed } from '../views/next-steps';
import { collect } from './options';

const ID_HELP = 'a task; by default the project\'s last "checks run"';

async function findTask(invocation: Invocation, taskId?: string): Promise<Task> {
  const broker = await invocation.broker();
  if (taskId !== undefined) return broker.call('tasks.get', { taskId });
  const latest = await broker.call('checks.latest', { projectId: (await invocation.openProject()).id });
  if (latest) return latest;
  throw new ForgeError('TASK_NOT_FOUND', 'The checks have not been run alone in this project.', {
    detail: `Name a task, or run "${typed('checks run')}".`,
  });
}

async function run(
  invocation: Invocation,
  { check: checks, base }: { check?: string[]; base?: TaskBase },
): Promise<ExitCode> {
  const { id: projectId } = await invocation.openProject();
  return drive(invocation, await (await invocation.broker()).call('checks.run', { projectId, checks, base }));
}

async function rerun(invocation: Invocation, id: string | undefined, { all }: { all?: boolean }): Promise<ExitCode> {
  const task = await findTask(invocation, id);
  const method = all ? 'checks.rerunAll' : 'checks.rerunFailed';
  if (task.actions.includes('recheck'))
    return actAndDrive(invocation, task.id, (broker, taskId) => broker.call(method, { taskId }));
  return drive(invocation, await (await invocation.broker()).call(method, { taskId: task.id }));
}

async function show(invocation: Invocation, id?: string): Promise<void> {
  const broker = await invocation.broker();
  const task = await findTask(invocation, id);
  const { id: taskId, verdict, failuresOf, gate, newTests } = task;
  const checks = await Promise.all(
    task.checks.map(async (check) => ({
      ...check,
      diagnostics: await broker.call('checks.diagnostics', { taskId, runId: check.runId }),
    })),
  );
  invocation.report({ taskId, verdict, failuresOf, checks, gate, newTests }, () =>
    paragraphs(
      ...checks.map((check) => check.diagnostics.length > 0 && describeDiagnostics(check, check.diagnostics)),
      describeChecks(task) || 'No check has run in this task.',
    ),
  );
}

export function addCheckCommands(program: Command): void {
  const checks = program.command('checks').description("run the project's checks alone, and see what they found");
  checks
    .command('run')
    .description('run the checks on a copy of your files, with no model; exits 1 if one fails')
    .option('--check <command>', 'a check to run in place of the detected ones (repeatable)', collect)
    .addOption(new Option('--base <base>', 'your files as they are, or HEAD').choices(taskBases))
    .action(action(run));
  checks
    .command('rerun')
    .description('run only the failed checks again, their failed tests first')
    .argument('[id]', ID_HELP)
    .option('--all', 'run every check again, whole')
    .action(action(rerun));
  checks
    .command('show')
    .description('list errors, failed tests, counts and coverage, new failures first')
    .argument('[id]', ID_HELP)
    .action(action(show));
}
