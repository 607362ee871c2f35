import type { Command } from 'commander';
import { EventCursor } from '@shared/api/paging';
import type { PlanVersion } from '@shared/domain/plan';
import type { Task } from '@shared/domain/task';
import { ForgeError } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import { actAndDrive } from '../drive/drive';
import type { ExitCode } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { collectStepText, editPlan, parseNumbers, type PlanEdits, waitingPlan } from '../plan-edits';
import { count, dim, localTime, oneLine, paragraphs, table } from '../terminal/text';
import { describeNextSteps } from '../views/next-steps';
import { describePastPlan } from '../views/plan';
import { describeWait } from '../views/task';
import { collect, TASK_ID_HELP, wholeNumber } from './options';

type KeptVersion = PlanVersion & { edited: boolean; createdAt: string };

async function readVersions(broker: Broker, task: Task): Promise<KeptVersion[]> {
  const versions: KeptVersion[] = [];
  await new EventCursor(task.id, (event) => {
    if (event.type === 'plan-required')
      versions.push({ ...event.plan, edited: event.edited ?? false, createdAt: event.time });
  }).catchUp(broker);
  return versions;
}

async function describeDecision(invocation: Invocation, task: Task): Promise<string> {
  return invocation.json
    ? ''
    : paragraphs(await describeWait(await invocation.broker(), task), describeNextSteps(task));
}

async function show(invocation: Invocation, taskId: string, version?: number): Promise<void> {
  const broker = await invocation.broker();
  const task = await broker.call('tasks.get', { taskId });
  const versions = await readVersions(broker, task);
  const plan = version === undefined ? versions.at(-1) : versions.find((kept) => kept.version === version);
  if (!plan) {
    throw new ForgeError(
      'INVALID_INPUT',
      versions[0] ? `The plan has no version ${version}.` : 'The task has no plan.',
      {
        detail: versions[0] ? '"forgepilot plan versions" lists them.' : '"forgepilot show" tells how it stands.',
      },
    );
  }
  const waits = task.waitingFor?.kind === 'plan' && task.waitingFor.version === plan.version;
  const text = waits ? await describeDecision(invocation, task) : describePastPlan(task, plan);
  invocation.report(plan, () => text);
}

async function listVersions(invocation: Invocation, taskId: string): Promise<void> {
  const broker = await invocation.broker();
  const versions = await readVersions(broker, await broker.call('tasks.get', { taskId }));
  const rows = versions.map(({ version, edited, createdAt, content }) => [
    String(version),
    dim(localTime(createdAt)),
    edited ? 'edited' : 'by the model',
    count(content.steps.length, 'step'),
    oneLine(content.goal),
  ]);
  invocation.report({ versions }, () => table(rows) || 'The task has no plan.');
}

async function edit(invocation: Invocation, taskId: string, edits: PlanEdits): Promise<void> {
  const broker = await invocation.broker();
  const before = await broker.call('tasks.get', { taskId });
  const task = await editPlan(broker, before, edits);
  const text = await describeDecision(invocation, task);
  invocation.report(task, () => (task.sequence === before.sequence ? 'Nothing changed. See --help.' : text));
}

function regenerate(invocation: Invocation, id: string, { message }: { message?: string }): Promise<ExitCode> {
  return actAndDrive(invocation, id, async (broker, taskId) => {
    const task = await broker.call('tasks.get', { taskId });
    // Otherwise this would refuse a call.
    waitingPlan(task);
    return broker.call('tasks.reject', { taskId, seen: task.sequence, message });
  });
}

export function addPlanCommands(program: Command): void {
  const plan = program.command('plan').description("read, edit or regenerate a task's plan");
  const command = (name: string, description: string): Command =>
    plan.command(name).description(description).argument('<id>', TASK_ID_HELP);

  command('show', 'print the plan, and what approving it allows')
    .argument('[version]', 'the newest by default', wholeNumber())
    .action(action(show));
  command('versions', 'list the versions of the plan').action(action(listVersions));
  command('edit', 'make a new version of the plan that waits')
    .option('--goal <text>', 'reword the goal')
    .option('--steps <numbers>', 'keep only these steps, in this order, such as 3,1', parseNumbers)
    .option('--drop <numbers>', 'delete these steps, with their files and commands', parseNumbers)
    .option('--title <n=text>', "reword a step's title (repeatable)", collectStepText)
    .option('--describe <n=text>', "reword a step's description (repeatable)", collectStepText)
    .option('--forbid-file <pattern>', 'never edit these files; as in .gitignore (repeatable)', collect)
    .option('--forbid-command <command>', 'never run this, with any further arguments (repeatable)', collect)
    .option('--unforbid <entry>', 'take back a forbidden pattern or command (repeatable)', collect)
    .action(action(edit));
  command('regenerate', 'ask for a new plan, and drive on')
    .option('--message <text>', 'what should be different')
    .action(action(regenerate));
}
