import { type Command, InvalidArgumentError, Option } from 'commander';
import { type ApprovalScope, approvalScopes, type TaskBase, taskBases } from '@shared/domain/vocabulary';
import { actAndDrive } from '../drive/drive';
import type { ExitCode } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { editPlan, parseNumbers, pickHighRisk } from '../plan-edits';
import { inProject } from '../project-path';
import { describeStanding } from '../views/task';
import { collect, seenOption, TASK_ID_HELP } from './options';
import { type InputOptions, readInputs } from './task-inputs';

interface ApproveOptions {
  base?: TaskBase;
  steps?: number[];
  allow?: string[];
  scope?: ApprovalScope;
  seen?: number;
}

interface SendOptions extends Pick<InputOptions, 'attach' | 'criterion'> {
  untilMet?: boolean;
  at?: { path: string; line: number };
  hunk?: string;
}

function parsePlace(value: string): SendOptions['at'] {
  const [, path, line] = /^(.+):([1-9]\d{0,8})$/s.exec(value) ?? [];
  if (!path) throw new InvalidArgumentError('It must be PATH:LINE, with lines counted from 1.');
  return { path, line: Number(line) };
}

function approve(invocation: Invocation, id: string, options: ApproveOptions): Promise<ExitCode> {
  const { base, steps, allow, scope } = options;
  return actAndDrive(invocation, id, async (broker, taskId) => {
    if (!steps && !allow) return broker.call('tasks.approve', { taskId, seen: options.seen, base, scope });
    const newest = await broker.call('tasks.get', { taskId });
    const shown = { ...newest, sequence: options.seen ?? newest.sequence };
    // By the numbers that the user saw, before any step is taken out.
    const picked = pickHighRisk(shown, allow ?? []);
    const { sequence: seen } = steps ? await editPlan(broker, shown, { steps }) : shown;
    return broker.call('tasks.approve', { taskId, seen, base, allow: picked });
  });
}

async function send(invocation: Invocation, id: string, text: string, options: SendOptions): Promise<ExitCode> {
  const { at, hunk, attach, criterion, untilMet } = options;
  const { attachments, criteria } = await readInputs({ attach, criterion });
  return actAndDrive(invocation, id, async (broker, taskId) => {
    const place = at && { ...at, path: inProject(await broker.call('tasks.get', { taskId }), at.path) };
    const about = hunk === undefined ? place : { hunk };
    return broker.call('tasks.send', { taskId, text, about, attachments, criteria, untilMet });
  });
}

async function halt(invocation: Invocation, method: 'tasks.pause' | 'tasks.cancel', taskId: string): Promise<void> {
  const task = await (await invocation.broker()).call(method, { taskId });
  invocation.report(task, () => describeStanding(task));
}

export function addSteerCommands(program: Command): void {
  const command = (name: string, description: string): Command =>
    program.command(name).description(description).argument('<id>', TASK_ID_HELP);

  command('approve', 'approve the pending plan or request, and drive on')
    .addOption(
      new Option('--base <base>', 'with a plan: start from your files as they are, or from HEAD').choices(taskBases),
    )
    .option('--steps <numbers>', 'with a plan: run only these steps, such as 1,3', parseNumbers)
    .option(
      '--allow <action>',
      'with a plan: allow a high-risk action, by number, path or command (repeatable)',
      collect,
    )
    .addOption(
      new Option('--scope <scope>', 'with a request: how long it holds; once by default')
        .choices(approvalScopes)
        .conflicts(['steps', 'allow']),
    )
    .addOption(seenOption())
    .action(action(approve));
  command('reject', 'reject the pending plan or request, and drive on')
    .option('--message <text>', 'what the model should do instead')
    .addOption(seenOption())
    .action(
      action((invocation, id: string, { message, seen }: { message?: string; seen?: number }) =>
        actAndDrive(invocation, id, (broker, taskId) => broker.call('tasks.reject', { taskId, seen, message })),
      ),
    );
  command('answer', "answer the task's questions")
    .argument('<text...>', 'one answer for each question, in order, each in quotes')
    .action(
      action((invocation, id: string, answers: string[]) =>
        actAndDrive(invocation, id, (broker, taskId) => broker.call('tasks.answer', { taskId, answers })),
      ),
    );
  command('send', 'add a message to the conversation')
    .argument('<text>', 'the message, in quotes; it takes the mentions that a goal does')
    .addOption(
      new Option('--at <path:line>', 'make it a comment on a line of a changed file')
        .argParser(parsePlace)
        .conflicts('hunk'),
    )
    .option('--hunk <id>', 'ask for this hunk to be rewritten, and nothing else')
    .option('--attach <file>', 'a text file or an image for the model; - is standard input (repeatable)', collect)
    .option('--until-met', 'work until the checks pass and each criterion, or else the message, is judged as met')
    .option('--criterion <text>', 'with --until-met: something that must hold (repeatable)', collect)
    .action(action(send));
  command('pause', 'stop a task for now').action(
    action((invocation, id: string) => halt(invocation, 'tasks.pause', id)),
  );
  command('resume', 'continue a paused, interrupted or failed task').action(
    action((invocation, id: string) =>
      actAndDrive(invocation, id, (broker, taskId) => broker.call('tasks.resume', { taskId })),
    ),
  );
  command('cancel', 'end a task; your files stay as they are').action(
    action((invocation, id: string) => halt(invocation, 'tasks.cancel', id)),
  );
}
