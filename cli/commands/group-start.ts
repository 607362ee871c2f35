import { type Command, InvalidArgumentError, Option } from 'commander';
import type { BrokerProtocol } from '@shared/api';
import type { Layout, Part } from '@shared/domain/group';
import type { Group } from '@shared/domain/group-standing';
import { DEFAULT_ATTEMPTS, DEFAULT_WORKERS, MAX_ATTEMPTS, MAX_PARTS, MIN_MEMBERS } from '@shared/domain/group-rules';
import type { Task } from '@shared/domain/task';
import {
  type ApprovalMode,
  approvalModes,
  modeEdits,
  type TaskBase,
  taskBases,
  type TaskMode,
  taskModes,
} from '@shared/domain/vocabulary';
import { ForgeError, toErrorData } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import type { Params } from '@shared/rpc/peer';
import { driveGroup } from '../drive/group';
import { driveToPlan } from '../drive/planning';
import { type ExitCode, exitCodes, UsageError } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { parseNumbers, pickHighRisk } from '../plan-edits';
import { print } from '../terminal/output';
import { askChoice } from '../terminal/prompt';
import { count, paragraphs } from '../terminal/text';
import { describeSplit } from '../views/group';
import { asArgument, describeSteps, shortId, type Step } from '../views/next-steps';
import { describeStanding, describeWait } from '../views/task';
import { collect, TASK_ID_HELP, wholeNumber } from './options';
import { askForTrust } from './trust';

interface StartOptions {
  base?: TaskBase;
  allow?: string[];
  workers?: number;
  part?: Layout;
  apply?: boolean;
  attempts?: number;
  model?: string[];
}

interface RunOptions extends StartOptions {
  mode?: TaskMode;
  approval?: ApprovalMode;
  check?: string[];
  approvePlan?: boolean;
}

type Approval = Omit<Params<BrokerProtocol, 'groups.startAttempts'>, 'profiles'>;

/** What starting would do: for `--json`, for a person, and as the commands to type. */
interface Preview {
  value: object;
  text: string;
  steps: Step[];
  canStart: boolean;
}

/** What differs between `team` and `best-of`. */
interface Founder {
  /** Refuses wrong options before a plan is paid for. */
  check?(broker: Broker, options: StartOptions): Promise<void>;
  preview(broker: Broker, task: Task, options: StartOptions): Promise<Preview>;
  start(broker: Broker, task: Task, options: StartOptions): Promise<Group>;
}

function between(minimum: number, maximum: number): (value: string) => number {
  return (value) => {
    const number = wholeNumber(maximum)(value);
    if (number < minimum) throw new InvalidArgumentError(`It must be at least ${minimum}.`);
    return number;
  };
}

/** `3,4` is a part of those steps, and `3,4:1` one that also waits for part 1. */
function collectPart(value: string, earlier: Layout = []): Layout {
  const [steps = '', after, surplus] = value.split(':');
  if (surplus !== undefined) throw new InvalidArgumentError('It must be STEPS or STEPS:PARTS, such as 3,4:1.');
  return [...earlier, { steps: parseNumbers(steps), ...(after !== undefined && { after: parseNumbers(after) }) }];
}

function approvalOf(task: Task, { base, allow = [], workers }: StartOptions): Approval {
  return { taskId: task.id, seen: task.sequence, base, allow: pickHighRisk(task, allow), workers };
}

function splitSteps(task: Task, parts: Part[], layout: Layout = []): Step[] {
  const id = shortId(task);
  const chosen = layout.map(({ steps, after }) => ` --part ${steps.join(',')}${after ? `:${after.join(',')}` : ''}`);
  const approval: Step =
    parts.length < MIN_MEMBERS
      ? [`approve ${id}`, 'approve the plan for one task, as it makes only one part']
      : [`team start ${id}${chosen.join('')}`, 'approve the plan for this team'];
  return [
    approval,
    [`team split ${id} --part STEPS --part STEPS:PARTS`, 'group the steps yourself, and add to the order'],
  ];
}

const team: Founder = {
  async preview(broker, task, { part: layout }) {
    const { parts } = await broker.call('groups.split', { taskId: task.id, parts: layout });
    return {
      value: { parts },
      text: describeSplit(parts),
      steps: splitSteps(task, parts, layout),
      canStart: parts.length >= MIN_MEMBERS,
    };
  },
  start: (broker, task, options) =>
    broker.call('groups.startTeam', { ...approvalOf(task, options), parts: options.part, apply: options.apply }),
};

/** The named models take turns. */
function profilesOf({ attempts, model: models = [] }: StartOptions): (string | null)[] {
  const length = attempts ?? (models.length >= MIN_MEMBERS ? models.length : DEFAULT_ATTEMPTS);
  if (models.length > Math.min(length, MAX_ATTEMPTS))
    throw new UsageError('There are more models than attempts.', `There can be up to ${MAX_ATTEMPTS} attempts.`);
  return Array.from({ length }, (_, index) => models[index % models.length] ?? null);
}

const bestOf: Founder = {
  async check(broker, options) {
    const { profiles } = await broker.call('models.overview', {});
    const unknown = profilesOf(options).find((name) => name !== null && !profiles.some((saved) => saved.name === name));
    if (unknown)
      throw new ForgeError('INVALID_INPUT', `There is no model "${unknown}".`, {
        detail: '"forgepilot models list" lists them.',
      });
  },
  preview(_broker, task, options) {
    const profiles = profilesOf(options);
    const flags = [`-n ${profiles.length}`, ...(options.model ?? []).map((name) => `--model ${asArgument(name)}`)];
    return Promise.resolve({
      canStart: true,
      value: { profiles },
      text: `${count(profiles.length, 'attempt')} would each carry out the whole plan, and each be paid for.`,
      steps: [[`best-of start ${shortId(task)} ${flags.join(' ')}`, 'approve the plan for them']],
    });
  },
  start: (broker, task, options) =>
    broker.call('groups.startAttempts', { ...approvalOf(task, options), profiles: profilesOf(options) }),
};

/** A task that has no plan to give ends the command as it would end `run`. */
async function reportStopped(invocation: Invocation, task: Task): Promise<ExitCode> {
  const waits = task.waitingFor !== null || task.status === 'paused';
  const wait = invocation.json ? '' : await describeWait(await invocation.broker(), task);
  const error =
    task.error ?? (waits ? null : toErrorData(new ForgeError('CANCELLED', 'The task was stopped from elsewhere.')));
  invocation.report({ ...task, error }, () => `\n${paragraphs(wait, describeStanding(task))}`);
  return waits ? exitCodes.waiting : exitCodes.error;
}

async function run(founder: Founder, invocation: Invocation, goal: string, options: RunOptions): Promise<ExitCode> {
  const { mode, approval, base, check: checks, approvePlan } = options;
  const [broker, project] = [await invocation.broker(), await invocation.openProject()];
  await founder.check?.(broker, options);
  if (invocation.interactive && project.trustChosenAt === null) await askForTrust(invocation, project);
  const created = await broker.call('tasks.create', { projectId: project.id, goal, mode, approval, base, checks });
  const task = await driveToPlan(invocation, created);
  if (task.waitingFor?.kind !== 'plan') return reportStopped(invocation, task);

  const { value, text, steps, canStart } = await founder.preview(broker, task, options);
  if (!invocation.json) print(`\n${paragraphs(await describeWait(broker, task), text)}\n`);
  const canAsk = invocation.interactive && canStart;
  if (approvePlan || (canAsk && (await askChoice('Approve this?', ['yes', 'later'])) === 'yes'))
    return driveGroup(invocation, await founder.start(broker, task, options));
  invocation.report({ ...task, ...value }, () => describeSteps(steps));
  return exitCodes.waiting;
}

async function start(
  founder: Founder,
  invocation: Invocation,
  taskId: string,
  options: StartOptions,
): Promise<ExitCode> {
  const broker = await invocation.broker();
  return driveGroup(invocation, await founder.start(broker, await broker.call('tasks.get', { taskId }), options));
}

async function split(invocation: Invocation, taskId: string, options: StartOptions): Promise<void> {
  const broker = await invocation.broker();
  const { value, text, steps } = await team.preview(broker, await broker.call('tasks.get', { taskId }), options);
  invocation.report(value, () => paragraphs(text, describeSteps(steps)));
}

/** Adds `run` and `start`, and returns both for the options that they share. */
function addStartCommands(parent: Command, founder: Founder, heirs: string, workers: string): Command[] {
  const running = parent
    .command('run')
    .description(`plan a goal, and give the plan to ${heirs}`)
    .argument('<goal>', 'what you want, in quotes')
    .addOption(new Option('--mode <mode>', 'the kind of task; execute by default').choices(taskModes.filter(modeEdits)))
    .addOption(new Option('--approval <mode>', 'how often it asks; balanced by default').choices(approvalModes))
    .option('--check <command>', 'a check to run in place of the detected ones (repeatable)', collect)
    .option('--approve-plan', 'approve the plan in advance')
    .action(action((invocation, goal: string, options: RunOptions) => run(founder, invocation, goal, options)));
  const starting = parent
    .command('start')
    .description(`approve a waiting plan for ${heirs}`)
    .argument('<task>', TASK_ID_HELP)
    .option('--allow <action>', 'allow a high-risk action, by number, path or command (repeatable)', collect)
    .action(action((invocation, taskId: string, options: StartOptions) => start(founder, invocation, taskId, options)));
  return [running, starting].map((command) =>
    command
      .addOption(new Option('--base <base>', 'start from your files as they are, or from HEAD').choices(taskBases))
      .option('--workers <count>', `how many work at once; ${workers} by default`, between(1, MAX_PARTS)),
  );
}

export function addTeamStartCommands(parent: Command): void {
  const starters = addStartCommands(parent, team, 'a team', String(DEFAULT_WORKERS));
  const splitting = parent
    .command('split')
    .description('show how a waiting plan would be split; starts nothing')
    .argument('<task>', TASK_ID_HELP)
    .action(action(split));
  for (const command of starters) command.option('--apply', 'apply all parts if every check passes on them together');
  for (const command of [starters[1], splitting]) {
    const help = 'the steps of one part, such as 3,4; 3,4:1 also waits for part 1 (repeat it for every part)';
    command?.option('--part <steps>', help, collectPart);
  }
}

export function addAttemptStartCommands(parent: Command): void {
  for (const command of addStartCommands(parent, bestOf, 'several attempts', 'all')) {
    command
      .option(
        '-n, --attempts <count>',
        `one for each model, or ${DEFAULT_ATTEMPTS}, by default`,
        between(MIN_MEMBERS, MAX_ATTEMPTS),
      )
      .option('--model <name>', 'a saved model; several take turns (repeatable)', collect);
  }
}
