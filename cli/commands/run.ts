import { type Command, Option } from 'commander';
import {
  type ApprovalMode,
  approvalModes,
  modeEdits,
  type TaskBase,
  taskBases,
  type TaskMode,
  taskModes,
} from '@shared/domain/vocabulary';
import { drive } from '../drive/drive';
import type { ExitCode } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { collect } from './options';
import { addTrustCommand, askForTrust } from './trust';

interface RunOptions {
  mode?: TaskMode;
  approval?: ApprovalMode;
  base?: TaskBase;
  check?: string[];
  approvePlan?: boolean;
  apply?: boolean;
}

async function run(invocation: Invocation, goal: string, options: RunOptions): Promise<ExitCode> {
  const { mode, approval, base, check: checks, approvePlan, apply } = options;
  const project = await invocation.openProject();
  if (invocation.interactive && project.trustChosenAt === null && modeEdits(mode ?? 'execute')) {
    await askForTrust(invocation, project);
  }
  const request = { projectId: project.id, goal, mode, approval, base, checks, approvePlan, apply };
  return drive(invocation, await (await invocation.broker()).call('tasks.create', request));
}

export function addRunCommands(program: Command): void {
  addTrustCommand(program);
  program
    .command('run')
    .description('create a task and drive it until it ends or waits')
    .argument('<goal>', 'what you want, in quotes')
    .addOption(new Option('--mode <mode>', 'the kind of task; execute by default').choices(taskModes))
    .addOption(new Option('--approval <mode>', 'how often it asks; balanced by default').choices(approvalModes))
    .option('--check <command>', 'a check to run in place of the detected ones (repeatable)', collect)
    .addOption(new Option('--base <base>', 'start from your files as they are, or from HEAD').choices(taskBases))
    .option('--approve-plan', 'approve the plan in advance')
    .option('--apply', 'apply the change if every check passes')
    .action(action(run));
}
