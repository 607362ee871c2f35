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
import { type ExitCode, UsageError } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { readUpload, STANDARD_INPUT } from '../uploads';
import { collect } from './options';
import { type InputOptions, readInputs, withInputOptions } from './task-inputs';
import { askForTrust } from './trust';

interface RunOptions extends InputOptions {
  mode?: TaskMode;
  approval?: ApprovalMode;
  base?: TaskBase;
  check?: string[];
  approvePlan?: boolean;
  apply?: boolean;
  untilMet?: boolean;
  fromTask?: string;
}

async function run(invocation: Invocation, goal: string | undefined, options: RunOptions): Promise<ExitCode> {
  const { mode, approval, base, check: checks, approvePlan, apply } = options;
  if (goal === undefined && mode !== 'fix' && mode !== 'review')
    throw new UsageError("Missing required argument 'goal'", 'See "forgepilot run --help".');
  const inputs = await readInputs(options);
  const project = await invocation.openProject();
  if (invocation.interactive && project.trustChosenAt === null && modeEdits(mode ?? 'execute')) {
    await askForTrust(invocation, project);
  }
  const more = { goal: goal ?? '', untilMet: options.untilMet, referencesFrom: options.fromTask, ...inputs };
  const request = { projectId: project.id, mode, approval, base, checks, approvePlan, apply, ...more };
  return drive(invocation, await (await invocation.broker()).call('tasks.create', request));
}

interface ReviewOptions extends InputOptions {
  patch?: string;
  path?: string;
  focus?: string;
}

async function review(invocation: Invocation, revision: string | undefined, options: ReviewOptions): Promise<ExitCode> {
  if (revision !== undefined && options.patch !== undefined)
    throw new UsageError('Both a revision and a patch are given.', 'Give one of them.');
  if (revision !== undefined && options.path !== undefined)
    throw new UsageError('Both a revision and a path are given.', 'Give one of them.');
  const file = revision === STANDARD_INPUT ? revision : options.patch;
  const inputs = await readInputs(options, file);
  const named = options.path !== undefined ? { path: options.path } : revision === undefined ? undefined : { revision };
  const target = file === undefined ? named : { patch: await readUpload(file) };
  const { id: projectId } = await invocation.openProject();
  const request = { projectId, goal: options.focus ?? '', mode: 'review', review: target, ...inputs } as const;
  const task = await (await invocation.broker()).call('tasks.create', request);
  return drive(invocation, task, { moreJson: ({ review }) => ({ findings: review?.findings ?? [] }) });
}

export function addRunCommands(program: Command): void {
  const runCommand = program
    .command('run')
    .description('create a task and drive it until it ends or waits')
    .argument(
      '[goal]',
      'what you want, in quotes (the modes fix and review need none); @path, @symbol:NAME, @changes and @terminal give the model those',
    )
    .addOption(new Option('--mode <mode>', 'the kind of task; execute by default').choices(taskModes))
    .addOption(new Option('--approval <mode>', 'how often it asks; balanced by default').choices(approvalModes))
    .option('--check <command>', 'a check to run in place of the detected ones (repeatable)', collect)
    .addOption(new Option('--base <base>', 'start from your files as they are, or from HEAD').choices(taskBases))
    .option('--approve-plan', 'approve the plan in advance')
    .option('--apply', 'apply the change if every check passes')
    .option('--until-met', 'work until the checks pass and each criterion, or else the goal, is judged as met')
    .option('--from-task <id>', "read what the goal mentions in that task's files");
  withInputOptions(runCommand).action(action(run));
  const reviewCommand = program
    .command('review')
    .description('review a diff; your uncommitted work by default')
    .argument('[revision]', 'a commit, a range such as main...HEAD, or - for a patch on standard input')
    .option('--patch <file>', 'review this patch; - is standard input')
    .addOption(new Option('--path <path>', 'review all of this file or folder of the project').conflicts('patch'))
    .option('--focus <text>', 'what the review should look at most');
  withInputOptions(reviewCommand).action(action(review));
}
