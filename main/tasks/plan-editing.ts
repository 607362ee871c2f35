import { isDeepStrictEqual } from 'node:util';
import type { BrokerProtocol } from '@shared/api';
import { STEPS_LEFT_OUT } from '@shared/domain/approvals';
import { formatCommand, parseCommandLine } from '@shared/domain/command-line';
import type { Plan, PlanStep } from '@shared/domain/plan';
import type { Policy } from '@shared/domain/policy';
import { ForgeError } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import { fileMatcher, grantOf, plannedFiles } from '../gate/grant';
import { checkedPattern } from '../projects/access';
import { invalid } from '../validation';
import { loadRecord } from './record';
import type { TaskChange } from './task-change';

type PlanEdit = Pick<Params<BrokerProtocol, 'plans.edit'>, 'goal' | 'steps' | 'forbiddenFiles' | 'forbiddenCommands'>;

function filled(text: string, name: string): string {
  if (text.trim()) return text.trim();
  throw invalid(`${name} is empty.`, 'Say in a few words what is to be done.');
}

function chosenSteps(steps: PlanStep[], chosen: NonNullable<PlanEdit['steps']>): PlanStep[] {
  if (chosen.length === 0) throw invalid('A plan needs at least one step.', 'Keep one, or cancel the task.');
  return chosen.map(({ number, title, description }, index) => {
    const step = steps[number - 1];
    if (!step) throw invalid(`The plan has no step ${number}.`, `Its steps are numbered from 1 to ${steps.length}.`);
    if (chosen.findIndex((other) => other.number === number) !== index)
      throw invalid(`Step ${number} is named twice.`, 'Name each step once.');
    return {
      ...step,
      ...(title !== undefined && { title: filled(title, `The title of step ${number}`) }),
      ...(description !== undefined && description !== (step.description ?? '') && { description: description.trim() }),
    };
  });
}

/**
 * The plan's own lists of files belong to no step, and would go on granting what a dropped step was to do. A file stays
 * in them only where a kept step accounts for it.
 */
function withoutTracesOf(dropped: PlanStep[], plan: Plan): Plan {
  const filesOf = (fields: Partial<Plan>): string[] => plannedFiles({ goal: '', steps: [], ...fields });
  const [kept, lost] = [filesOf({ steps: plan.steps }), filesOf({ steps: dropped })];
  const [isKept, isLost] = [fileMatcher({ files: kept }), fileMatcher({ files: lost })];
  const stays = (given: string): boolean =>
    filesOf({ filesToChange: [given] }).some((file) => kept.includes(file) || (isKept(file) && !isLost(file)));

  const namesIn = (steps: PlanStep[]): string[] =>
    steps.flatMap((step) => [...step.expectedFiles, ...step.expectedCommands]);
  const gone = namesIn(dropped).filter((name) => name && !namesIn(plan.steps).includes(name));
  return {
    ...plan,
    filesToChange: plan.filesToChange?.filter(stays),
    filesToCreate: plan.filesToCreate?.filter(stays),
    filesToDelete: plan.filesToDelete?.filter(stays),
    verification: plan.verification?.filter((line) => !gone.some((name) => line.includes(name))),
    nonGoals: [...new Set([...(plan.nonGoals ?? []), STEPS_LEFT_OUT])],
  };
}

export function editedContent(plan: Plan, { goal, steps }: PlanEdit): Plan {
  const edited = {
    ...plan,
    ...(goal !== undefined && { goal: filled(goal, 'The goal') }),
    ...(steps && { steps: chosenSteps(plan.steps, steps) }),
  };
  const dropped = plan.steps.filter((_, index) => steps?.every(({ number }) => number !== index + 1));
  return dropped.length > 0 ? withoutTracesOf(dropped, edited) : edited;
}

export async function editPlan(task: TaskChange, edit: PlanEdit, policy: Policy): Promise<void> {
  const { row, tables } = task;
  const { plan, project } = await loadRecord(tables, row);
  if (row.waitingFor?.kind !== 'plan' || !plan) {
    throw new ForgeError('INVALID_TASK_STATE', 'The plan is approved already, so it cannot be edited.', {
      detail: 'Send the task a message instead.',
    });
  }
  const { forbiddenFiles = plan.grant.forbiddenFiles, forbiddenCommands = plan.grant.forbiddenCommands } = edit;
  const content = editedContent(plan.content, edit);
  const grant = grantOf(
    content,
    {
      forbiddenFiles: [...new Set(forbiddenFiles.map((pattern) => checkedPattern(pattern, project.path)))],
      forbiddenCommands: [...new Set(forbiddenCommands.map((line) => formatCommand(parseCommandLine(line))))],
    },
    { access: project.access, policy },
  );
  if (isDeepStrictEqual([content, grant], [plan.content, plan.grant])) return;

  const edited = { version: ++row.planVersion, content, grant };
  await tables.plans.insert({ taskId: row.id, ...edited, createdAt: task.time });
  task.emit({ type: 'plan-required', plan: edited, edited: true });
  row.waitingFor = { ...row.waitingFor, version: edited.version };
}

/** The planner's conversation holds only its own versions, so it would plan again what the user took out. */
export async function describeEdits({ row, tables }: TaskChange): Promise<string[]> {
  const { body } = (await tables.events.first({ taskId: row.id, type: 'plan-required' }, { sequence: 'DESC' })) ?? {};
  if (body?.type !== 'plan-required') return [];
  const { content, grant } = body.plan;
  return [
    body.edited && `They had edited it to this:\n${JSON.stringify(content, null, 1)}`,
    grant.forbiddenFiles.length > 0 && `They forbid changing these files: ${grant.forbiddenFiles.join(', ')}`,
    grant.forbiddenCommands.length > 0 && `They forbid these commands: ${grant.forbiddenCommands.join(', ')}`,
  ].filter((part) => typeof part === 'string');
}
