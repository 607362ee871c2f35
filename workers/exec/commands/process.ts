import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { type Command, formatCommand } from '@shared/domain/command-line';
import { type ErrorData, ForgeError, hasCode, toErrorData } from '@shared/errors';
import { endLeftovers, endProcessTree } from '@shared/node/process-tree';
import type { Peer } from '@shared/rpc/peer';
import type { CommandOutcome, ExecHostProtocol } from '@shared/workers/exec';
import spawn from 'cross-spawn';
import which from 'which';
import type { Launch } from '../sandbox/launch';
import { locateProgram } from './locate';
import type { CommandOutput } from './output';

/** How long to wait for the last output where a process that we cannot find still holds the pipes. */
const DRAIN_MS = 200;
/** A longer timer would fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

interface ProcessOptions {
  /** As people know it. */
  command: Command;
  launch: Launch;
  timeoutMs: number;
  signal: AbortSignal;
  output: Pick<CommandOutput, 'add'>;
  /** Keeps its standard error apart. */
  errors?: Pick<CommandOutput, 'add'>;
  /** An open file for its standard input. */
  input?: number;
  broker: Peer<ExecHostProtocol>;
}

type Ending = Pick<CommandOutcome, 'exitCode' | 'error'>;

function startFailure(program: string, error: unknown): ErrorData {
  const cause = hasCode(error, 'ENOENT') ? 'it was not found' : toErrorData(error).message;
  const detail = /\s/.test(program)
    ? 'There is no shell: give the program alone, and each argument in args.'
    : 'Check its name, and that it is installed, executable and on the PATH.';
  const message = `"${program}" could not be started: ${cause}.`;
  return toErrorData(new ForgeError('PROCESS_START_FAILED', message, { detail, recoverable: true }));
}

/** Inside a sandbox, a program that is missing would look like one that fails. */
export async function requireProgram({ program, cwd, env }: Launch): Promise<void> {
  const name = program.includes('/') ? path.resolve(cwd, program) : program;
  await which(name, { path: env.PATH ?? '/usr/bin:/bin' }).catch((error: unknown) => {
    throw ForgeError.from(startFailure(program, error));
  });
}

function timeout(command: Command, timeoutMs: number): ErrorData {
  const message = `"${formatCommand(command)}" was ended after ${timeoutMs / 1000} s.`;
  const detail =
    'Servers and watch modes never exit: run them with background set. If it is only slow, allow more time or run a part of it.';
  return toErrorData(new ForgeError('COMMAND_TIMEOUT', message, { detail, recoverable: true }));
}

const cancelled = toErrorData(new ForgeError('CANCELLED', 'The command was stopped.', { recoverable: true }));

function waitForEnd(child: ChildProcess, options: ProcessOptions): Promise<Ending> {
  let timer: NodeJS.Timeout;
  return new Promise<Ending>((resolve) => {
    const timeOut = (): void => resolve({ exitCode: null, error: timeout(options.command, options.timeoutMs) });
    timer = setTimeout(timeOut, Math.min(options.timeoutMs, MAX_TIMER_MS));
    options.signal.addEventListener('abort', () => resolve({ exitCode: null, error: cancelled }));
    child.on('error', (error) => resolve({ exitCode: null, error: startFailure(options.launch.program, error) }));
    child.on('exit', (exitCode, signal) => {
      if (signal) options.output.add(`\n[Ended by ${signal}]\n`);
      resolve({ exitCode, error: null });
    });
  }).finally(() => clearTimeout(timer));
}

/** Runs a program to its end, and leaves none of its descendants behind. */
export async function runProcess(options: ProcessOptions): Promise<Ending> {
  const { launch, output, errors = output, input, broker } = options;
  const { program, args, cwd, env } = launch;
  let child: ChildProcess;
  try {
    const file = await locateProgram(launch);
    if (options.signal.aborted) return { exitCode: null, error: cancelled };
    // On Windows, detaching would open a console, and the tree is ended without a group.
    const detached = process.platform !== 'win32';
    child = spawn(file, args, { cwd, env, detached, stdio: [input ?? 'ignore', 'pipe', 'pipe'], windowsHide: true });
  } catch (error) {
    return { exitCode: null, error: startFailure(program, error) };
  }
  const { pid } = child;
  if (pid === undefined) return waitForEnd(child, options);

  broker.notify('processStarted', { pid });
  const streams = [child.stdout, child.stderr].filter((stream) => stream !== null);
  child.stdout?.setEncoding('utf8').on('data', (text: string) => output.add(text));
  child.stderr?.setEncoding('utf8').on('data', (text: string) => errors.add(text));
  const ending = await waitForEnd(child, options);
  child.removeAllListeners('exit');
  await (child.exitCode === null ? endProcessTree(pid) : endLeftovers(pid));
  const signal = AbortSignal.timeout(DRAIN_MS);
  await Promise.allSettled(streams.filter(({ closed }) => !closed).map((stream) => once(stream, 'close', { signal })));
  for (const stream of streams) stream.removeAllListeners('data').destroy();
  broker.notify('processEnded', { pid });
  return ending;
}
