import { availableParallelism } from 'node:os';
import { type Command, formatCommand } from '@shared/domain/command-line';
import type { Check } from '@shared/domain/project';
import type { CheckKind } from '@shared/domain/vocabulary';
import { type ErrorData, toErrorData } from '@shared/errors';
import { type CommandOutcome, type ExecScope, outputArtifact } from '@shared/workers/exec';
import { readSettings } from '../settings';
import { recordChanges } from './changes';
import { execScope, type TaskRun } from './context';
import type { TaskRecord } from './record';
import { RunSlots } from './run-slots';
import type { TaskChange } from './task-change';

/** For all tasks and tenants. A test runner uses every core it finds, so checks that all ran at once would time out. */
const checkSlots = new RunSlots();
checkSlots.setLimit(Math.max(1, Math.floor(availableParallelism() / 2)));

export async function inCheckQueue<Value>(
  signal: AbortSignal,
  tellOfWait: () => Promise<void>,
  check: () => Promise<Value>,
): Promise<Value> {
  if (checkSlots.isFull) await tellOfWait();
  const freeSlot = await checkSlots.take(signal);
  return check().finally(freeSlot);
}

interface CommandRequest extends Command {
  cwd?: string;
  timeoutSeconds?: number;
  /** Null for the engine's own checks. */
  callId: string | null;
  /** Keeps the files that it creates out of the change, as those of a check are. */
  makesByProducts?: boolean;
  /** A worktree that is not, or not yet, the one on the task's record. */
  scope?: ExecScope;
}

export interface CommandReport {
  passed: boolean;
  error: ErrorData | null;
  /** For the model. */
  text: string;
}

type Ending = Pick<CommandOutcome, 'exitCode' | 'error' | 'durationMs'>;

export async function finishCommandRun(
  task: TaskChange,
  number: number,
  { exitCode, error, durationMs }: Ending,
  tree: string | null = null,
): Promise<void> {
  const fields = { exitCode, errorCode: error?.code ?? null, durationMs, tree };
  await task.tables.commandRuns.update({ taskId: task.row.id, number }, fields);
  const passed = exitCode === 0 && error === null;
  task.emit({ type: 'command-finished', runId: String(number), passed, exitCode, error, durationMs });
}

async function startCommandRun(
  task: TaskChange,
  run: { callId: string | null; command: string; cwd: string; checkKind: CheckKind | null },
): Promise<number> {
  const taskId = task.row.id;
  const number = ((await task.tables.commandRuns.first({ taskId }, { number: 'DESC' }))?.number ?? 0) + 1;
  const unknownYet = { tree: null, exitCode: null, errorCode: null, durationMs: null };
  await task.tables.commandRuns.insert({ taskId, number, ...run, ...unknownYet, startedAt: task.time });
  const runId = String(number);
  const { callId, command, checkKind } = run;
  task.emit({ type: 'command-started', runId, callId, command, check: checkKind, output: outputArtifact(runId) });
  return number;
}

function describeOutcome(command: string, runId: string, { exitCode, error, excerpt }: CommandOutcome): string {
  const ownEnd = exitCode === null ? 'Ended by a signal.' : `Exit code ${exitCode}.`;
  const ending = error ? `${error.code}: ${error.message} ${error.detail}`.trim() : ownEnd;
  return `$ ${command}\n${ending}\n${excerpt.trim() ? `Output (id "${runId}"):\n${excerpt}` : 'No output.'}`;
}

async function treeNow(run: TaskRun, scope?: ExecScope): Promise<string> {
  return scope ? (await run.exec.call('snapshot', { scope })).tree : recordChanges(run);
}

async function runNow(
  run: TaskRun,
  record: TaskRecord,
  request: CommandRequest,
  check?: Check,
): Promise<CommandReport> {
  const { ledger, store, ref, exec, signal } = run;
  const { program, args, cwd = '.', callId, timeoutSeconds = Infinity } = request;
  const command = formatCommand(request);
  const { commandTimeoutSeconds } = await store.transact(ref.tenant, readSettings);
  const timeoutMs = Math.ceil(Math.min(timeoutSeconds, commandTimeoutSeconds) * 1000);

  // The files can change while a check runs, by its own doing or the user's. It speaks for those that it began on.
  const tree = check ? await treeNow(run, request.scope) : null;
  signal.throwIfAborted();
  const startedAt = Date.now();
  const number = await ledger.change(ref, (task) =>
    startCommandRun(task, { callId, command, cwd, checkKind: check?.kind ?? null }),
  );
  const runId = String(number);
  try {
    signal.throwIfAborted();
    const scope = request.scope ?? execScope(run, record);
    const outcome = await exec.call('runCommand', {
      scope,
      program,
      args,
      cwd,
      runId,
      timeoutMs,
      isCheck: Boolean(check ?? request.makesByProducts),
    });
    const ranToItsEnd = outcome.error?.code !== 'CANCELLED';
    if (check && ranToItsEnd && !request.scope) await recordChanges(run);
    await ledger.change(ref, (task) => finishCommandRun(task, number, outcome, ranToItsEnd ? tree : null));
    const text = describeOutcome(command, runId, outcome);
    return { passed: outcome.exitCode === 0 && outcome.error === null, error: outcome.error, text };
  } catch (error) {
    const ending = { exitCode: null, error: toErrorData(error), durationMs: Date.now() - startedAt };
    await ledger.change(ref, (task) => finishCommandRun(task, number, ending));
    throw error;
  }
}

/** Runs a command that has been allowed, and records it. One of the task's checks counts as a check whoever asks. */
export async function runCommand(run: TaskRun, request: CommandRequest): Promise<CommandReport> {
  const { ledger, ref, signal } = run;
  const record = await ledger.read(ref);
  const command = formatCommand(request);
  const check = record.row.options.checks.find((known) => formatCommand(known) === command);
  if (!check || (request.cwd ?? '.') !== '.') return runNow(run, record, request);

  const message = `${command} waits for the checks of other tasks. Its time limit starts when it runs.`;
  return inCheckQueue(
    signal,
    () => ledger.change(ref, (task) => task.emit({ type: 'notice', notice: 'checksQueued', message })),
    () => runNow(run, record, request, check),
  );
}
