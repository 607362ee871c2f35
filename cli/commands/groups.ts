import type { Command } from 'commander';
import { readBoard } from '@shared/api/board';
import type { Group } from '@shared/domain/group-standing';
import type { GroupKind } from '@shared/domain/group-rules';
import type { Broker } from '@shared/node/broker-client';
import { driveGroup } from '../drive/group';
import { type ExitCode, UsageError } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { agrees } from '../terminal/prompt';
import { bold, indent, lines, paragraphs } from '../terminal/text';
import { describeGroupHeading, describeGroupOutcome, describeGroups, describeMessage } from '../views/group';
import { groupCommand, withWaysOut } from '../views/next-steps';
import { addAttemptStartCommands, addTeamStartCommands } from './group-start';
import { wholeNumber } from './options';

type Deed<Args extends unknown[]> = (broker: Broker, groupId: string, ...args: Args) => Promise<Group>;

const calling =
  (verb: 'get' | 'pause' | 'resume' | 'cancel' | 'land'): Deed<[]> =>
  (broker, groupId) =>
    broker.call(`groups.${verb}`, { groupId });

async function show(invocation: Invocation, group: Group): Promise<void> {
  const messages = await readBoard(await invocation.broker(), group.id);
  const board = messages.length > 0 && lines(bold('Board'), indent(lines(...messages.map(describeMessage))));
  invocation.report({ ...group, messages }, () =>
    paragraphs(describeGroupHeading(group), board, describeGroupOutcome(group)),
  );
}

/** The action of a command that does its deed, and then shows the group or drives it on. */
function doing<Args extends unknown[]>(
  deed: Deed<Args>,
  then: (invocation: Invocation, group: Group) => Promise<ExitCode | void>,
): ReturnType<typeof action<[string, ...Args]>> {
  return action(async (invocation, groupId: string, ...args: Args) =>
    then(invocation, await deed(await invocation.broker(), groupId, ...args)),
  );
}

function confirming(verb: 'undo' | 'discard', question: string): ReturnType<typeof action<[string, { yes?: true }]>> {
  return action(async (invocation, groupId: string, { yes }: { yes?: true }) => {
    if (!yes && !invocation.interactive) throw new UsageError(`"${verb}" needs your word.`, 'Add --yes.');
    if (!yes && !(await agrees(question))) return;
    await show(invocation, await (await invocation.broker()).call(`groups.${verb}`, { groupId }));
  });
}

async function pick(broker: Broker, groupId: string, number: number): Promise<Group> {
  const taskId = (await broker.call('groups.get', { groupId })).members[number - 1]?.task?.id;
  const apply = (): Promise<Group> => broker.call('groups.pick', { groupId, number });
  return taskId ? withWaysOut(await broker.call('tasks.get', { taskId }), apply) : apply();
}

/** Adds what teams and attempts have in common. Returns the way to add another command about one group. */
function addSharedCommands(parent: Command, kind: GroupKind, noun: string): (name: string, help: string) => Command {
  const command = (name: string, help: string): Command =>
    parent
      .command(name)
      .description(help)
      .argument('<id>', `the id that "${groupCommand({ kind })} list" shows, or any unique start of it`);
  parent
    .command('list')
    .description('the newest twenty; with -C, those of one project')
    .action(
      action(async (invocation) => {
        const project = await invocation.openNamedProject();
        const { groups } = await (await invocation.broker()).call('groups.list', { projectId: project?.id, kind });
        invocation.report({ groups }, () => describeGroups(groups, kind));
      }),
    );
  command('show', `how each ${noun} stands`).action(doing(calling('get'), show));
  command('watch', 'follow it until it ends or waits').action(doing(calling('get'), driveGroup));
  command('pause', `pause every ${noun}, and start no other`).action(doing(calling('pause'), show));
  command('resume', 'go on after a pause, a failure or a crash').action(doing(calling('resume'), driveGroup));
  command('retry', `start one ${noun} afresh; its former diff is kept`)
    .argument('<number>', `the ${noun}`, wholeNumber())
    .action(doing((broker, groupId, number: number) => broker.call('groups.retry', { groupId, number }), driveGroup));
  command('cancel', 'stop for good; worktrees and diffs are kept').action(doing(calling('cancel'), show));
  command('discard', `discard every ${noun} that is not applied; diffs are kept`)
    .option('--yes', 'do not ask')
    .action(confirming('discard', `Discard every ${noun} that is not applied?`));
  command('undo', 'take what was applied out of your files, all or nothing')
    .option('--yes', 'do not ask')
    .action(confirming('undo', 'Take it out of your files?'));
  return command;
}

export function addGroupCommands(program: Command): void {
  const team = program.command('team').description('split a plan into parts that run side by side and land together');
  addTeamStartCommands(team);
  const ofTeam = addSharedCommands(team, 'team', 'part');
  ofTeam('post', "write on the team's board")
    .argument('<text>', 'the message, in quotes')
    .action(doing((broker, groupId, text: string) => broker.call('groups.post', { groupId, text }), show));
  ofTeam('accept', 'go on from a part although its own checks fail')
    .argument('<number>', 'the part', wholeNumber())
    .action(doing((broker, groupId, number: number) => broker.call('groups.accept', { groupId, number }), driveGroup));
  ofTeam('land', 'apply all parts or none, if every check passes on them together').action(
    doing(calling('land'), driveGroup),
  );

  const bestOf = program.command('best-of').description('try one plan several times, compare, and pick one');
  addAttemptStartCommands(bestOf);
  addSharedCommands(
    bestOf,
    'attempts',
    'attempt',
  )('pick', 'apply one attempt; the others are kept')
    .argument('<number>', 'the attempt', wholeNumber())
    .action(doing(pick, show));
}
