import type { Command } from 'commander';
import { patchBytes, type PatchPart, patchText } from '../drive/patch';
import { action, type Invocation } from '../invocation';
import { inProject } from '../project-path';
import { pipeBytes } from '../terminal/output';
import { colourPatch } from '../views/changes';
import { withWaysOut } from '../views/next-steps';
import { describeStanding } from '../views/task';
import { addResolveOptions, readResolutions, type ResolveOptions } from './conflicts';
import { collect, seenOption, TASK_ID_HELP } from './options';
import { addSidesCommand } from './sides';

interface ApplyOptions extends ResolveOptions {
  file?: string[];
  hunk?: string[];
  overrideGate?: boolean;
  seen?: number;
}

async function diff(invocation: Invocation, taskId: string, part: PatchPart): Promise<void> {
  const broker = await invocation.broker();
  await broker.call('tasks.refresh', { taskId });
  if (!invocation.json && !process.stdout.isTTY) return pipeBytes(patchBytes(broker, taskId, part));
  const patch = await patchText(broker, taskId, part);
  const nothing = part.accepted ? 'No change is accepted.' : 'Nothing has changed.';
  invocation.report({ patch }, () => (patch ? colourPatch(patch) : nothing));
}

async function apply(invocation: Invocation, id: string, options: ApplyOptions): Promise<void> {
  const broker = await invocation.broker();
  const task = await broker.call('tasks.get', { taskId: id });
  const files = options.file?.map((file) => inProject(task, file));
  const applied = await withWaysOut(task, async () => {
    const resolutions = await readResolutions(broker, task, options);
    if (options.overrideGate) await broker.call('checks.overrideGate', { taskId: task.id });
    return broker.call('tasks.apply', { taskId: task.id, seen: options.seen, files, hunks: options.hunk, resolutions });
  });
  invocation.report(applied, () => describeStanding(applied));
}

export function addChangeCommands(program: Command): void {
  program
    .command('diff')
    .description("print a task's change as a patch that git apply accepts")
    .argument('<id>', TASK_ID_HELP)
    .option('--accepted', 'leave out what you have rejected')
    .action(action(diff));
  addSidesCommand(program);
  const applying = program
    .command('apply')
    .description('write the accepted change to your files; commits nothing')
    .argument('<id>', TASK_ID_HELP)
    .option('--file <path>', 'only this file, relative to the project (repeatable)', collect)
    .option('--hunk <id>', 'only this hunk, as "show" lists them (repeatable)', collect)
    .option('--override-gate', "apply it although it fails the project's quality gate")
    .addOption(seenOption().conflicts('overrideGate'))
    .action(action(apply));
  addResolveOptions(applying);
}
