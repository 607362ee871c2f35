import type { Command } from 'commander';
import type { Landing } from '@shared/domain/landing';
import { MAX_LANDED_TASKS, MIN_LANDED_TASKS } from '@shared/domain/landing-rules';
import { ForgeError, hasCode } from '@shared/errors';
import type { Broker } from '@shared/node/broker-client';
import { describeTail, readOutput } from '../drive/command-output';
import { followLanding } from '../drive/landing';
import { type ExitCode, exitCodes, UsageError } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { print } from '../terminal/output';
import { bold, indent, lines, oneLine, paragraphs } from '../terminal/text';
import {
  describeLandingHeading,
  describeLandingOutcome,
  describeLandings,
  describeRun,
  runsOf,
} from '../views/landing';
import { shortId, typed } from '../views/next-steps';

async function describeFailures(broker: Broker, landing: Landing): Promise<string> {
  const failed = runsOf(landing).filter(({ state }) => state === 'failed');
  const tails = failed.map(async ({ command, output }) => output && describeTail(broker, command, output));
  return paragraphs(...(await Promise.all(tails)));
}

async function land(invocation: Invocation, taskIds: string[], { apply }: { apply: boolean }): Promise<ExitCode> {
  if (taskIds.length < MIN_LANDED_TASKS || taskIds.length > MAX_LANDED_TASKS) {
    const message = `Landing together takes ${MIN_LANDED_TASKS} to ${MAX_LANDED_TASKS} tasks.`;
    throw new UsageError(message, 'For one task, use "recheck" and "apply".');
  }
  const broker = await invocation.broker();
  const first = await broker.call('landing.start', { taskIds, apply });
  if (!invocation.json) print(`${describeLandingHeading(first)}\n`);
  const landing = await followLanding(invocation, first).catch((error: unknown) => {
    if (!hasCode(error, 'PROCESS_EXITED')) throw error;
    throw new ForgeError('PROCESS_EXITED', (error as Error).message, {
      detail: `All of the tasks are applied or none is. "${typed(`landings show ${shortId(first)}`)}" tells which.`,
      recoverable: true,
      context: { landingId: first.id },
    });
  });
  const failures = invocation.json ? '' : await describeFailures(broker, landing);
  invocation.report(landing, () => `\n${paragraphs(failures, describeLandingOutcome(landing))}`);
  const isDone = landing.status === (apply ? 'applied' : 'ready') && !landing.error;
  return isDone ? exitCodes.done : exitCodes.error;
}

async function list(invocation: Invocation): Promise<void> {
  const project = await invocation.openNamedProject();
  const { landings } = await (await invocation.broker()).call('landing.list', { projectId: project?.id });
  invocation.report({ landings }, () => describeLandings(landings));
}

async function output(invocation: Invocation, landingId: string): Promise<void> {
  const broker = await invocation.broker();
  const started = runsOf(await broker.call('landing.get', { landingId })).flatMap(({ command, output }) =>
    output ? { command, output } : [],
  );
  const outputs = await Promise.all(
    started.map(async ({ command, output }) => ({ command, text: await readOutput(broker, output, Infinity) })),
  );
  const blocks = outputs.map(({ command, text }) => lines(bold(`$ ${oneLine(command)}`), text.trimEnd()));
  invocation.report({ outputs }, () => paragraphs(...blocks) || 'No command has run.');
}

function showing(method: 'landing.get' | 'landing.apply' | 'landing.cancel'): ReturnType<typeof action<[string]>> {
  return action(async (invocation, landingId: string) => {
    const broker = await invocation.broker();
    const landing = await broker.call(method, { landingId });
    const failures = invocation.json ? '' : await describeFailures(broker, landing);
    const runs = indent(lines(...runsOf(landing).map(describeRun)));
    invocation.report(landing, () =>
      paragraphs(describeLandingHeading(landing), runs, failures, describeLandingOutcome(landing)),
    );
  });
}

export function addLandingCommands(program: Command): void {
  program
    .command('land')
    .description('check several ready tasks together; apply all or none')
    .argument('<id...>', 'two or more tasks of one project, in the order in which to merge them')
    .option('--no-apply', 'only merge and check them')
    .action(action(land));

  const landings = program.command('landings').description('list, show, apply or cancel what "land" began');
  const command = (name: string, description: string): Command =>
    landings.command(name).description(description).argument('<id>', "the landing's id, or any unique start of it");
  landings.command('list').description('the newest landings; with -C, those of one project').action(action(list));
  command('show', 'its tasks, checks and conflicts').action(showing('landing.get'));
  command('output', 'all that its checks have printed').action(action(output));
  command('apply', 'apply the tasks of a trial that has passed').action(showing('landing.apply'));
  command('cancel', 'stop its trial').action(showing('landing.cancel'));
}
