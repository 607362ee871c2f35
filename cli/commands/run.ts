import { Argument, type Command, Option } from 'commander';
import { formatCommand } from '@shared/domain/command-line';
import type { Project } from '@shared/domain/project';
import {
  type ApprovalMode,
  approvalModes,
  modeEdits,
  type TaskBase,
  taskBases,
  type TaskMode,
  taskModes,
  type TrustLevel,
  trustLevels,
} from '@shared/domain/vocabulary';
import { drive } from '../drive/drive';
import type { ExitCode } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { print } from '../terminal/output';
import { askChoice } from '../terminal/prompt';
import { bold, dim, indent, lines, oneLine, table, yellow } from '../terminal/text';
import { collect } from './options';

interface RunOptions {
  mode?: TaskMode;
  approval?: ApprovalMode;
  base?: TaskBase;
  check?: string[];
  approvePlan?: boolean;
  apply?: boolean;
}

const trustMeanings: Record<TrustLevel, string> = {
  'read-only': 'tasks may read, explain and plan',
  write: 'tasks may also edit, in a worktree of their own',
  commands: "tasks may also run the project's checks and commands, without a sandbox",
};

function describeProject({ name, path, facts }: Project): string {
  const rows = [
    [dim('languages'), facts.languages.map((language) => language.name).join(', ') || 'none found'],
    [dim('checks'), oneLine(facts.checks.map(formatCommand).join(', ')) || 'none found'],
    ...facts.problems.map((problem) => [yellow('unreadable'), oneLine(`${problem.path}: ${problem.message}`)]),
  ];
  return lines(`${bold(oneLine(name))} ${dim(oneLine(path))}`, indent(table(rows)));
}

async function trust(invocation: Invocation, level: TrustLevel): Promise<void> {
  const { id: projectId } = await invocation.openProject();
  const project = await (await invocation.broker()).call('projects.trust', { projectId, level });
  invocation.report(project, () => lines(describeProject(project), `Trust: ${bold(level)}; ${trustMeanings[level]}.`));
}

async function askForTrust(invocation: Invocation, project: Project): Promise<void> {
  const levels = table(trustLevels.map((level) => [level, dim(trustMeanings[level])]));
  print(`${describeProject(project)}\n\n${indent(levels)}\n`);
  const level = await askChoice('How far do you trust this project?', trustLevels);
  if (level) await (await invocation.broker()).call('projects.trust', { projectId: project.id, level });
  print();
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
  program
    .command('trust')
    .description('set what tasks may do in the project')
    .addArgument(new Argument('<level>', 'a new project is read-only').choices(trustLevels))
    .action(action(trust));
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
