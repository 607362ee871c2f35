import { InvalidArgumentError } from 'commander';
import type { Permit } from '@shared/domain/permit';
import type { PlanVersion } from '@shared/domain/plan';
import type { Task } from '@shared/domain/task';
import { ForgeError } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';

type StepText = [number: number, text: string];

/** As the options of `plan edit`. Steps are numbered as in the version that is edited. */
export interface PlanEdits {
  goal?: string;
  steps?: number[];
  drop?: number[];
  title?: StepText[];
  describe?: StepText[];
  forbidFile?: string[];
  forbidCommand?: string[];
  unforbid?: string[];
}

export function parseNumbers(value: string): number[] {
  if (!/^\s*\d{1,6}([\s,]+\d{1,6})*\s*$/.test(value)) throw new InvalidArgumentError('Give numbers, such as 1,3.');
  return value
    .trim()
    .split(/[\s,]+/)
    .map(Number);
}

export function collectStepText(value: string, earlier: StepText[] = []): StepText[] {
  const [, number, text = ''] = /^(\d{1,6})=(.*)$/s.exec(value) ?? [];
  if (!number) throw new InvalidArgumentError("It must be N=TEXT, where N is a step's number.");
  return [...earlier, [Number(number), text]];
}

export function waitingPlan({ waitingFor, plan, status }: Task): PlanVersion {
  if (waitingFor?.kind === 'plan' && plan) return plan;
  throw new ForgeError('INVALID_TASK_STATE', `No plan waits for approval: the task is ${status}.`, {
    detail: '"forgepilot show" tells what it waits for.',
  });
}

function refuseUnknown<Item>(given: Item[], known: Item[], describe: (item: Item) => string): void {
  const unknown = given.find((item) => !known.includes(item));
  if (unknown !== undefined)
    throw new ForgeError('INVALID_INPUT', describe(unknown), { detail: '"forgepilot plan show" prints the plan.' });
}

export function editPlan(broker: Broker, task: Task, edits: PlanEdits): Promise<Task> {
  const { content, grant } = waitingPlan(task);
  const all = content.steps.map((_, index) => index + 1);
  const { goal, steps = all, drop = [], title = [], describe = [], unforbid = [] } = edits;
  const named = [...drop, ...[...title, ...describe].map(([number]) => number)];
  refuseUnknown(named, all, (number) => `The plan has no step ${number}.`);
  refuseUnknown(
    unforbid,
    [...grant.forbiddenFiles, ...grant.forbiddenCommands],
    (item) => `"${item}" is not forbidden.`,
  );

  const [titles, descriptions] = [new Map(title), new Map(describe)];
  const forbidden = (held: string[], added: string[] = []): string[] => [
    ...held.filter((item) => !unforbid.includes(item)),
    ...added,
  ];
  return broker.call('plans.edit', {
    taskId: task.id,
    seen: task.sequence,
    goal,
    steps: steps
      .filter((number) => !drop.includes(number))
      .map((number) => ({ number, title: titles.get(number), description: descriptions.get(number) })),
    forbiddenFiles: forbidden(grant.forbiddenFiles, edits.forbidFile),
    forbiddenCommands: forbidden(grant.forbiddenCommands, edits.forbidCommand),
  });
}

/** Each name is a number in the list as it is printed, or the path or command line of exactly one entry. */
export function pickPermits(listed: Permit[], names: string[], listName: string): Permit[] {
  return names.map((name) => {
    const matches = listed.filter(({ subject }, index) => name === String(index + 1) || name === subject);
    if (matches[0] && matches.length === 1) return matches[0];
    throw new ForgeError('INVALID_INPUT', `"${name}" names ${matches[0] ? 'several' : 'none'} of ${listName}.`, {
      detail: listed.length > 0 ? `Give a number from 1 to ${listed.length}.` : 'There are none.',
    });
  });
}

export function pickHighRisk(task: Task, names: string[]): Permit[] {
  return pickPermits(waitingPlan(task).grant.highRisk, names, "the plan's high-risk actions");
}
