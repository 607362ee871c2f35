import type { Command } from 'commander';
import type { Exclusions } from '@shared/domain/changes';
import { nothingExcluded, normalizeExclusions } from '@shared/domain/exclusions';
import type { Task } from '@shared/domain/task';
import { ForgeError } from '@shared/errors';
import { actAndDrive } from '../drive/drive';
import { UsageError } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { inProject } from '../project-path';
import { oneLine, paragraphs } from '../terminal/text';
import { describeChanges } from '../views/changes';
import { describeChecks } from '../views/checks';
import { describeCheckpoints } from '../views/checkpoints';
import { describeSteps, shortId } from '../views/next-steps';
import { describeStanding } from '../views/task';
import { collect, TASK_ID_HELP, wholeNumber } from './options';

interface ChooseOptions {
  accept?: string[];
  reject?: string[];
  reset?: boolean;
}

/** Files are decided before hunks, so that a hunk can be the exception to its file. */
function exclusionsAfter(task: Task, { accept = [], reject = [], reset }: ChooseOptions): Exclusions {
  const earlier = reset ? nothingExcluded : task.excluded;
  const hunkIds = new Set(task.changes.flatMap(({ hunks }) => hunks.map(({ id }) => id)));
  const rejections = new Map<string, boolean>();
  for (const [index, name] of [...accept, ...reject].entries()) {
    const file = inProject(task, name);
    const key = hunkIds.has(name) ? name : task.changes.find(({ path, from }) => [path, from].includes(file))?.path;
    if (key === undefined) {
      const detail = '"show" lists its files and hunks.';
      throw new ForgeError('INVALID_INPUT', `The change has no file or hunk "${name}".`, { detail });
    }
    const isRejected = index >= accept.length;
    if (rejections.get(key) === !isRejected)
      throw new UsageError(`"${name}" is both accepted and rejected.`, 'Name it once.');
    rejections.set(key, isRejected);
  }
  const rejectedBefore = new Set([...earlier.files, ...earlier.hunks]);
  const isRejected = (path: string, id: string = path): boolean =>
    rejections.get(id) ?? rejections.get(path) ?? (rejectedBefore.has(id) || rejectedBefore.has(path));
  return normalizeExclusions(task.changes, {
    files: task.changes.filter(({ path, hunks }) => hunks.length === 0 && isRejected(path)).map(({ path }) => path),
    hunks: task.changes.flatMap(({ path, hunks }) => hunks.map(({ id }) => id).filter((id) => isRejected(path, id))),
  });
}

async function choose(invocation: Invocation, taskId: string, options: ChooseOptions): Promise<void> {
  if (!options.accept && !options.reject && !options.reset) {
    throw new UsageError('Nothing was chosen.', 'Give --accept, --reject or --reset.');
  }
  const broker = await invocation.broker();
  const excluded = exclusionsAfter(await broker.call('tasks.refresh', { taskId }), options);
  const task = await broker.call('tasks.choose', { taskId, excluded });
  invocation.report(task, () =>
    paragraphs(describeChanges(task, { inDetail: true }), describeChecks(task), describeStanding(task)),
  );
}

/** Restoring and rewinding save a checkpoint first, which is thus the newest. */
async function reportUndoable(invocation: Invocation, task: Task, done: string): Promise<void> {
  if (task.inPlace)
    return invocation.report(task, () => paragraphs(done, describeChanges(task), describeStanding(task)));
  const undo = (await (await invocation.broker()).call('tasks.checkpoints', { taskId: task.id })).at(-1)?.number;
  invocation.report({ ...task, undo }, () =>
    paragraphs(
      done,
      describeChanges(task),
      describeStanding(task),
      describeSteps([[`rewind ${shortId(task)} ${undo}`, 'go back to how it was a moment ago']], 'To undo this'),
    ),
  );
}

async function restore(invocation: Invocation, taskId: string, file: string): Promise<void> {
  const broker = await invocation.broker();
  const path = inProject(await broker.call('tasks.get', { taskId }), file);
  const task = await broker.call('tasks.restore', { taskId, path });
  await reportUndoable(invocation, task, `The task no longer changes ${oneLine(path)}.`);
}

async function rewind(invocation: Invocation, taskId: string, checkpoint: number): Promise<void> {
  const task = await (await invocation.broker()).call('tasks.rewind', { taskId, checkpoint });
  await reportUndoable(invocation, task, `The worktree and the conversation are back at checkpoint ${checkpoint}.`);
}

async function checkpoints(invocation: Invocation, taskId: string): Promise<void> {
  const broker = await invocation.broker();
  const task = await broker.call('tasks.get', { taskId });
  const checkpoints = await broker.call('tasks.checkpoints', { taskId });
  invocation.report({ checkpoints }, () => describeCheckpoints(task, checkpoints));
}

export function addReviewCommands(program: Command): void {
  const command = (name: string, description: string): Command =>
    program.command(name).description(description).argument('<id>', TASK_ID_HELP);
  const driving = (method: 'tasks.recheck' | 'tasks.update'): ReturnType<typeof action<[string]>> =>
    action((invocation, id: string) =>
      actAndDrive(invocation, id, (broker, taskId) => broker.call(method, { taskId })),
    );

  command('choose', 'accept or reject files and hunks before you apply')
    .option('--accept <path|hunk>', 'a file, or a hunk as "show" lists them (repeatable)', collect)
    .option('--reject <path|hunk>', 'the same, to leave it out (repeatable)', collect)
    .option('--reset', 'accept everything first')
    .action(action(choose));
  command('recheck', 'run the checks on the accepted part and your files').action(driving('tasks.recheck'));
  command('restore', "undo the task's change to one file, in its worktree")
    .argument('<path>', 'relative to the project')
    .action(action(restore));
  command('update', 'move the task onto your files as they are now').action(driving('tasks.update'));
  command('checkpoints', 'list the moments that a task can be rewound to').action(action(checkpoints));
  command('rewind', 'take the worktree and the conversation back')
    .argument('<number>', 'a checkpoint, as "checkpoints" lists them', wholeNumber())
    .action(action(rewind));
}
