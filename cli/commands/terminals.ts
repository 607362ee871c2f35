import { open } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { readTerminal } from '@shared/api/terminal-streams';
import type { Terminal, TerminalEnding } from '@shared/api/terminals';
import { formatBytes } from '@shared/domain/disk-use';
import { plainTextOf } from '@shared/domain/terminal-text';
import { ForgeError, hasCode } from '@shared/errors';
import { UsageError } from '../exit-codes';
import { findProject } from '../find-project';
import { action, type Invocation } from '../invocation';
import { printToStderr } from '../terminal/output';
import { relayShell, screenSize } from '../terminal/relay';
import { dim, duration, lines, oneLine, table } from '../terminal/text';
import { shortId } from '../views/next-steps';
import { TASK_ID_HELP, wholeNumber } from './options';

const TERMINAL_ID_HELP = "the terminal's id, or any unique start of it";
const MAX_LINES = 10_000;
/** A smaller output is saved before anyone wonders. */
const PROGRESS_STEP_BYTES = 25_000_000;

const causes: Record<TerminalEnding['cause'], string> = {
  exited: 'exited',
  killed: 'killed',
  worktreeClosed: 'ended with its worktree',
  stopped: 'ended with the broker',
  lost: 'ended in a crash',
};

function stateOf({ ending, program, closed }: Terminal): string {
  if (!ending) return program ? `running ${oneLine(program)}` : 'running';
  const state = ending.exitCode === null ? causes[ending.cause] : `exit code ${ending.exitCode}`;
  return closed ? `${state}, closed` : state;
}

function describeTerminals(terminals: Terminal[]): string {
  if (terminals.length === 0) return 'You have no terminals. "forgepilot terminals shell" opens one.';
  const rows = terminals.map((terminal) => [
    shortId(terminal),
    oneLine(terminal.name),
    stateOf(terminal),
    duration((terminal.ending ? Date.parse(terminal.ending.at) : Date.now()) - Date.parse(terminal.startedAt)),
    terminal.taskId ? `worktree of ${shortId({ id: terminal.taskId })}` : oneLine(terminal.cwd),
  ]);
  return table([['ID', 'SHELL', 'STATE', 'TIME', 'PLACE'].map(dim), ...rows]);
}

async function list(invocation: Invocation): Promise<void> {
  const broker = await invocation.broker();
  const { projectId } = invocation.namedFolder ? await findProject(invocation) : { projectId: undefined };
  const { terminals, mayOpen } = await broker.call('terminals.list', { projectId, withClosed: true });
  invocation.report({ terminals }, () =>
    mayOpen ? describeTerminals(terminals) : 'Your role may not open terminals.',
  );
}

async function show(invocation: Invocation, terminalId: string, options: { lines?: number }): Promise<void> {
  const tail = await (await invocation.broker()).call('terminals.tail', { terminalId, lines: options.lines });
  const note = tail.clipped && dim('[Earlier output is left out. "forgepilot terminals save" writes all of it.]');
  invocation.report(tail, () => lines(note, tail.text));
}

async function save(
  invocation: Invocation,
  terminalId: string,
  given: string,
  { raw, force }: { raw?: boolean; force?: boolean },
): Promise<void> {
  const broker = await invocation.broker();
  // An unknown terminal must leave no file behind, and empty none.
  await broker.call('terminals.read', { terminalId, offset: Number.MAX_SAFE_INTEGER });
  const file = path.resolve(given);
  const handle = await open(file, force ? 'w' : 'wx', 0o600).catch((error: unknown) => {
    if (!hasCode(error, 'EEXIST')) throw error;
    throw new ForgeError('INVALID_INPUT', `${file} exists already.`, { detail: 'Name another file, or add --force.' });
  });
  let [complete, toldAt] = [true, 0];
  const chunks = readTerminal(broker, terminalId, ({ offset, size, hasGap }) => {
    complete = !hasGap;
    if (!invocation.interactive || offset - toldAt < PROGRESS_STEP_BYTES) return;
    toldAt = offset;
    printToStderr(dim(`${formatBytes(offset, 'en')} of ${formatBytes(size, 'en')}`));
  });
  const stream = handle.createWriteStream();
  await pipeline(raw ? chunks : plainTextOf(chunks), stream);
  const bytes = stream.bytesWritten;
  invocation.report({ file, bytes, complete }, () =>
    lines(
      `Saved ${formatBytes(bytes, 'en')} to ${oneLine(file)}.`,
      !complete && 'Some of the output was no longer on disk.',
    ),
  );
}

async function kill(invocation: Invocation, terminalId: string): Promise<void> {
  const terminal = await (await invocation.broker()).call('terminals.kill', { terminalId });
  invocation.report({ terminal }, () => `${oneLine(terminal.name)}: ${stateOf(terminal)}.`);
}

async function close(invocation: Invocation, terminalId: string): Promise<void> {
  const terminal = await (await invocation.broker()).call('terminals.close', { terminalId });
  invocation.report({ terminal }, () => `Closed ${oneLine(terminal.name)}.`);
}

async function shell(invocation: Invocation, taskId?: string): Promise<1 | 0> {
  if (!invocation.interactive) {
    throw new UsageError(
      'A shell needs a terminal, and has no JSON.',
      '"forgepilot worktrees list --json" gives the paths.',
    );
  }
  const broker = await invocation.broker();
  const { projectId } =
    taskId === undefined ? await findProject(invocation) : await broker.call('tasks.get', { taskId });
  const terminal = await broker.call('terminals.open', { projectId, taskId, ...screenSize() });
  printToStderr(dim(`${oneLine(terminal.name)} in ${oneLine(terminal.cwd)}. "exit" ends it.`));
  const ending = await relayShell(broker, terminal.id);
  // The window may have closed it first.
  await broker.call('terminals.close', { terminalId: terminal.id }).catch(() => {});
  if (ending.exitCode !== 0) printToStderr(dim(`\n${oneLine(terminal.name)}: ${stateOf({ ...terminal, ending })}.`));
  return ending.exitCode === 0 ? 0 : 1;
}

export function addTerminalCommands(program: Command): void {
  const terminals = program
    .command('terminals')
    .description('open a shell in a worktree, and see or end your terminals');
  const onOne = (name: string, description: string): Command =>
    terminals.command(name).description(description).argument('<terminal>', TERMINAL_ID_HELP);
  terminals
    .command('list', { isDefault: true })
    .description('print your terminals, of all projects or of the one that -C names')
    .action(action(list));
  terminals
    .command('shell')
    .description("run your shell here, in a task's worktree or in the project's folder")
    .argument('[id]', TASK_ID_HELP)
    .action(action(shell));
  onOne('show', 'print the last output as plain text, with known secrets masked')
    .option('-n, --lines <count>', 'at most this many lines (default: 200)', wholeNumber(MAX_LINES))
    .action(action(show));
  onOne('save', 'write the whole output to a file, as plain text')
    .argument('<file>')
    .option('--raw', 'write the exact bytes, with their escape sequences')
    .option('--force', 'replace a file that exists')
    .action(action(save));
  onOne('kill', 'end the shell and all that it started, and keep its output').action(action(kill));
  onOne('close', 'end the shell and remove its tab and its output').action(action(close));
}
