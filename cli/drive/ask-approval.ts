import { InvalidArgumentError } from 'commander';
import { rulesFor } from '@shared/domain/approvals';
import type { Permit } from '@shared/domain/permit';
import type { Task, ToolRequest } from '@shared/domain/task';
import { hasCode } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import { collectStepText, editPlan, parseNumbers, pickHighRisk, type PlanEdits } from '../plan-edits';
import { print } from '../terminal/output';
import { askChoice, askLine } from '../terminal/prompt';
import { dim, yellow } from '../terminal/text';
import { RULE_REACH } from '../views/permit';
import { describeWait } from '../views/task';
import { asSeen } from './decisions';

/** The task after the person's decision; null if they leave it waiting, or `signal` withdraws the question. */
export type Decision = Promise<Task | null>;

/** A slip of the finger is explained and asked again, and does not end the command. */
async function askUntilValid<Value>(
  question: string,
  signal: AbortSignal,
  take: (answer: string) => Value | Promise<Value>,
): Promise<Value | null> {
  for (;;) {
    const answer = await askLine(`${question} ${dim('›')}`, { signal });
    try {
      return answer === null ? null : await take(answer);
    } catch (error) {
      if (!(error instanceof InvalidArgumentError || hasCode(error, 'INVALID_INPUT'))) throw error;
      print(yellow((error as Error).message));
    }
  }
}

async function askRejection(broker: Broker, task: Task, signal: AbortSignal): Decision {
  const message = await askLine(`What should it do instead? ${dim('(optional) ›')}`, { signal });
  return message === null ? null : broker.call('tasks.reject', { ...asSeen(task), message: message || undefined });
}

const editQuestions = {
  steps: ['The steps to keep, in order, such as 3,1', (answer) => ({ steps: parseNumbers(answer) })],
  goal: ['The new goal', (goal) => ({ goal })],
  title: ["A step's new title, as N=TEXT", (answer) => ({ title: collectStepText(answer) })],
  description: ["A step's new description, as N=TEXT", (answer) => ({ describe: collectStepText(answer) })],
  files: ['Files never to edit, such as docs/ or *.sql', (pattern) => ({ forbidFile: [pattern] })],
  command: ['A command never to run', (line) => ({ forbidCommand: [line] })],
  unforbid: ['The forbidden pattern or command to take back', (entry) => ({ unforbid: [entry] })],
} satisfies Record<string, [question: string, toEdits: (answer: string) => PlanEdits]>;

async function askEdit(broker: Broker, task: Task, signal: AbortSignal): Decision {
  const parts = Object.keys(editQuestions) as (keyof typeof editQuestions)[];
  const part = await askChoice('Change or forbid what?', parts, signal);
  if (!part) return null;
  const [question, toEdits] = editQuestions[part];
  return askUntilValid(`${question} ${dim('(Enter goes back)')}`, signal, (answer) =>
    answer ? editPlan(broker, task, toEdits(answer)) : task,
  );
}

async function askTicks(task: Task, signal: AbortSignal): Promise<Permit[] | null> {
  if (!task.plan?.grant.highRisk.length) return [];
  return askUntilValid(`High-risk actions to allow now, by number ${dim('(Enter for none)')}`, signal, (answer) =>
    answer ? pickHighRisk(task, parseNumbers(answer).map(String)) : [],
  );
}

export async function askAboutPlan(broker: Broker, task: Task, uncommitted: number, signal: AbortSignal): Decision {
  print(`\n${await describeWait(broker, task)}\n`);
  const choice = await askChoice('Approve this plan?', ['yes', 'no', 'edit', 'later'], signal);
  if (choice === 'no') return askRejection(broker, task, signal);
  if (choice === 'edit') return askEdit(broker, task, signal);
  const allow = choice === 'yes' && (await askTicks(task, signal));
  if (!allow) return null;
  if (uncommitted === 0 || task.base === 'head') return broker.call('tasks.approve', { ...asSeen(task), allow });
  const base = await askChoice('Start from your current files, or from the last commit?', ['current', 'head'], signal);
  return base && broker.call('tasks.approve', { ...asSeen(task), allow, base });
}

export async function askAboutCall(broker: Broker, task: Task, request: ToolRequest, signal: AbortSignal): Decision {
  print(`\n${await describeWait(broker, task)}\n`);
  const choice =
    rulesFor(request).length > 0
      ? await askChoice(
          'Allow it once? Or for the task or the project?',
          ['yes', 'task', 'project', 'no', 'later'],
          signal,
        )
      : await askChoice('Allow it?', ['yes', 'no', 'later'], signal);
  if (choice === 'no') return askRejection(broker, task, signal);
  if (choice === null || choice === 'later') return null;
  const decided = await broker.call('tasks.approve', { ...asSeen(task), scope: choice === 'yes' ? 'once' : choice });
  if (choice === 'project') print(dim(`${RULE_REACH} "forgepilot access" lists the rules.`));
  return decided;
}
