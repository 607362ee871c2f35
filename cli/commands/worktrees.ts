import { Argument, type Command } from 'commander';
import type { WorktreeInfo } from '@shared/api/worktrees';
import { formatBytes, totalBytes } from '@shared/domain/disk-use';
import type { Project } from '@shared/domain/project';
import { ForgeError } from '@shared/errors';
import { action, type Invocation } from '../invocation';
import { count, dim, lines, oneLine, paragraphs, table, yellow } from '../terminal/text';
import { shortId } from '../views/next-steps';
import { IN_PLACE_WARNING } from '../views/plan';

const stateNames: Record<WorktreeInfo['state'], string> = {
  inUse: 'in use',
  unapplied: 'unapplied work',
  free: 'free',
  orphan: 'orphan',
};

function summarise(worktrees: WorktreeInfo[]): string {
  return `${count(worktrees.length, 'worktree')}, ${formatBytes(totalBytes(worktrees), 'en')}`;
}

function describeWorktrees(worktrees: WorktreeInfo[]): string {
  if (worktrees.length === 0) return 'There are no worktrees.';
  const rows = worktrees.map(({ state, bytes, task, projectPath }) => [
    stateNames[state],
    formatBytes(bytes, 'en'),
    task ? shortId(task) : '',
    oneLine(projectPath),
  ]);
  const stranded = worktrees.filter(({ state, task }) => state === 'unapplied' && !task);
  return paragraphs(
    table([['STATE', 'SIZE', 'TASK', 'PROJECT'].map(dim), ...rows]),
    lines(...stranded.map(({ path }) => `No task has ${oneLine(path)}. Take what you need, then delete it.`)),
    `${summarise(worktrees)}.`,
  );
}

async function list(invocation: Invocation): Promise<void> {
  const worktrees = await (await invocation.broker()).call('worktrees.list', {});
  invocation.report({ worktrees }, () => describeWorktrees(worktrees));
}

async function clean(invocation: Invocation): Promise<void> {
  const removed = await (await invocation.broker()).call('worktrees.clean', {});
  invocation.report({ removed }, () =>
    removed.length > 0 ? `Removed ${summarise(removed)}.` : 'No worktree is free or an orphan.',
  );
}

function describeSetup({ setupCommand, trust }: Project): string {
  if (setupCommand === null) return 'This project has no set-up command.';
  return lines(
    `Set-up command: ${oneLine(setupCommand)}`,
    trust !== 'commands' && 'It will not run until you run "forgepilot trust commands".',
  );
}

async function setup(invocation: Invocation, line: string | undefined, { clear }: { clear?: boolean }): Promise<void> {
  if (clear && line !== undefined) {
    throw new ForgeError('INVALID_INPUT', 'A command cannot be set and cleared at once.', {
      detail: 'Give either a command or --clear.',
    });
  }
  let project = await invocation.openProject();
  if (clear || line !== undefined) {
    const broker = await invocation.broker();
    project = await broker.call('worktrees.setup', { projectId: project.id, command: line ?? null });
  }
  invocation.report({ setupCommand: project.setupCommand }, () => describeSetup(project));
}

async function inPlace(invocation: Invocation, setting?: 'on' | 'off'): Promise<void> {
  let project = await invocation.openProject();
  if (setting) {
    const broker = await invocation.broker();
    project = await broker.call('worktrees.inPlace', { projectId: project.id, inPlace: setting === 'on' });
  }
  invocation.report({ inPlace: project.inPlace }, () =>
    project.inPlace
      ? lines('New tasks of this project work in place.', yellow(IN_PLACE_WARNING))
      : 'Each new task of this project works in a worktree.',
  );
}

export function addWorktreeCommands(program: Command): void {
  const worktrees = program.command('worktrees').description('see and free the disk space of worktrees');
  worktrees.command('list').description('print each worktree with its state and size').action(action(list));
  worktrees.command('clean').description('remove free worktrees and orphans').action(action(clean));
  worktrees
    .command('setup')
    .description("print or set the command that prepares this project's worktrees")
    .argument('[command]', 'one program and its arguments, in quotes')
    .option('--clear', 'remove the command')
    .action(action(setup));
  worktrees
    .command('in-place')
    .description("print or set whether this project's tasks edit your own files, with no worktree")
    .addArgument(new Argument('[setting]').choices(['on', 'off']))
    .action(action(inPlace));
}
