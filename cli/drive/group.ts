import { readBoard } from '@shared/api/board';
import type { Group } from '@shared/domain/group-standing';
import { isGroupWorking } from '@shared/domain/group-rules';
import { ForgeError, hasCode, toErrorData } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import { type ExitCode, exitCodes } from '../exit-codes';
import type { Invocation } from '../invocation';
import { onInterrupt } from '../terminal/interrupt';
import { print, printJson } from '../terminal/output';
import { askChoice } from '../terminal/prompt';
import { bold, cyan, dim, indent, oneLine } from '../terminal/text';
import { colourPatch } from '../views/changes';
import { describeGroupHeading, describeGroupOutcome, describeMessage, describeState, nounOf } from '../views/group';
import { describeRun, runsOf } from '../views/landing';
import { groupCommand, shortId, typed } from '../views/next-steps';
import { askInPlace } from './ask';
import { patchText } from './patch';

function exitCodeOf({ status }: Group): ExitCode {
  if (status === 'applied') return exitCodes.done;
  return ['failed', 'interrupted', 'cancelled', 'rolledBack'].includes(status) ? exitCodes.error : exitCodes.waiting;
}

/** Prints what has changed since it was last given the group. */
function progressPrinter(broker: Broker, first: Group): (group: Group) => Promise<void> {
  const shown = new Map<string, string>();
  const show = (key: string, line: string): void =>
    void (shown.get(key) === line || (shown.set(key, line), print(line)));
  let heard = first.messageCount;
  return async ({ id, kind, members, landing, messageCount }) => {
    for (const message of messageCount > heard ? await readBoard(broker, id, heard) : []) {
      print(indent(describeMessage(message)));
      heard = message.number;
    }
    for (const member of members.filter(({ state }) => state !== 'waiting')) {
      const title = kind === 'team' ? `  ${dim(oneLine(member.title))}` : '';
      show(`${member.number}`, `${cyan('●')} ${nounOf(kind)} ${member.number}: ${describeState(member)}${title}`);
    }
    if (!landing) return;
    show(landing.id, `${cyan('●')} All parts together`);
    for (const run of runsOf(landing).filter(({ state }) => state !== 'notRun'))
      show(`${landing.id} ${run.kind} ${run.command}`, indent(describeRun(run)));
  };
}

/** Follows a group, and on a terminal asks what its members wait for. */
class GroupWatch {
  private news = Promise.withResolvers<void>();
  private question: { taskId: string; seen: number; withdrawal: AbortController } | null = null;
  /** The sequence of each task at which the person left its question for later. */
  private readonly postponed = new Map<string, number>();

  constructor(
    private readonly invocation: Invocation,
    private readonly broker: Broker,
    private readonly groupId: string,
  ) {
    const wake = (): void => this.news.resolve();
    invocation.subscriber = {
      groupChanged: wake,
      landingChanged: wake,
      task: ({ id, group, sequence }) => {
        if (id === this.question?.taskId && sequence > this.question.seen) this.question.withdrawal.abort();
        if (group?.id === groupId) wake();
      },
    };
    void broker.closed.then(() => (this.question?.withdrawal.abort(), wake()));
  }

  /** Returns the group once it has stopped by itself, or Ctrl-C has paused it. */
  async untilStopped(printProgress: (group: Group) => Promise<void> | void): Promise<Group> {
    const { broker, groupId } = this;
    let pausing: Promise<unknown> | undefined;
    // It may have stopped by itself in the meantime, which is as good.
    const stopListening = onInterrupt(() => void (pausing = broker.call('groups.pause', { groupId }).catch(() => {})));
    try {
      for (;;) {
        this.news = Promise.withResolvers();
        await pausing;
        const group = await broker.call('groups.get', { groupId });
        await printProgress(group);
        if (!pausing && this.invocation.interactive && (await this.askForMember(group))) continue;
        if (!isGroupWorking(group.status)) return group;
        await this.news.promise;
      }
    } finally {
      stopListening();
    }
  }

  /** Returns whether there was anything to ask. */
  private async askForMember({ kind, members }: Group): Promise<boolean> {
    const member = members.find(
      ({ state, task }) => state === 'asking' && task && this.postponed.get(task.id) !== task.sequence,
    );
    if (!member?.task) return false;
    const { id: taskId, sequence: seen } = member.task;
    const { withdrawal } = (this.question = { taskId, seen, withdrawal: new AbortController() });
    const task = await this.broker.call('tasks.get', { taskId });
    if (task.sequence !== seen) return true;
    print(`\n${bold(`${nounOf(kind)} ${member.number} asks`)}`);
    await askInPlace(this.broker, task, withdrawal.signal).catch((error: unknown) => {
      if (!hasCode(error, 'INVALID_TASK_STATE')) throw error;
    });
    this.postponed.set(taskId, seen);
    return true;
  }
}

/** On a terminal, the last decision is made in place. Returns whether one was made. */
async function askToTake(broker: Broker, { id: groupId, actions, members }: Group): Promise<boolean> {
  const candidates = members.filter((member) => member.actions.includes('pick'));
  if (actions.includes('land')) {
    const choice = await askChoice('Apply all parts to your files?', ['yes', 'later']);
    return choice === 'yes' && Boolean(await broker.call('groups.land', { groupId }));
  }
  if (candidates.length === 0) return false;
  for (;;) {
    const deed = await askChoice('Read the diff of an attempt, or pick one?', ['diff', 'pick', 'later']);
    if (!deed || deed === 'later') return false;
    const choice = await askChoice(
      'Which attempt?',
      candidates.map(({ number }) => String(number)),
    );
    const { number, task } = candidates.find((member) => String(member.number) === choice) ?? {};
    if (!number || !task) continue;
    if (deed === 'pick') return Boolean(await broker.call('groups.pick', { groupId, number, seen: task.sequence }));
    print(`\n${colourPatch(await patchText(broker, task.id))}\n`);
  }
}

async function driveToStop(invocation: Invocation, first: Group): Promise<Group> {
  const broker = await invocation.broker();
  const watch = new GroupWatch(invocation, broker, first.id);
  const printProgress = invocation.json ? () => {} : progressPrinter(broker, first);
  if (!invocation.json) print(`${describeGroupHeading(first)}\n`);
  await broker.call('events.subscribe', {});
  for (;;) {
    const group = await watch.untilStopped(printProgress);
    if (!invocation.json) print(`\n${describeGroupOutcome(group)}`);
    if (!invocation.interactive || group.status !== 'ready') return group;
    print();
    if (!(await askToTake(broker, group))) return group;
  }
}

/** Takes a group as far as it goes: to its end, or to a decision that nobody is there to make. */
export async function driveGroup(invocation: Invocation, first: Group): Promise<ExitCode> {
  const group = await driveToStop(invocation, first).catch((error: unknown) => {
    if (!hasCode(error, 'PROCESS_EXITED')) throw error;
    throw new ForgeError('PROCESS_EXITED', (error as Error).message, {
      detail: `Nothing is lost. "${typed(`${groupCommand(first)} resume ${shortId(first)}`)}" continues it.`,
      recoverable: true,
      context: { groupId: first.id },
    });
  });
  const exitCode = exitCodeOf(group);
  if (invocation.json) {
    // Scripts may rely on `error` whenever the exit code is 1.
    const ended = new ForgeError('CANCELLED', 'It has been cancelled or rolled back.');
    printJson({ ...group, error: group.error ?? (exitCode === exitCodes.error ? toErrorData(ended) : null) });
  }
  return exitCode;
}
