import { availableParallelism } from 'node:os';
import { type Command, formatCommand } from '@shared/domain/command-line';
import type { Check } from '@shared/domain/project';
import type { Denial } from '@shared/domain/sandbox';
import type { RunPurpose } from '@shared/domain/vocabulary';
import { type ErrorData, toErrorData } from '@shared/errors';
import {
  type CommandOutcome,
  type CommandRequest as ExecRequest,
  type ExecScope,
  outputArtifact,
} from '@shared/workers/exec';
import { IsNull } from 'typeorm';
import { readRun, saveReading } from '../checks/readings';
import type { CommandRunRow } from '../checks/tables';
import { readSettings } from '../settings';
import { recordChanges } from './changes';
import { confinementOf, grantedValues, impliedLifts, standingLifts } from './confinement';
import { execScope, type TaskRun } from './context';
import { type CheckedRun, describeCheck, describeJobStart, describeOutcome } from './command-reports';
import { requireRoomForJob, trackJob } from './jobs';
import type { TaskRecord } from './record';
import { RunSlots } from './run-slots';
import type { TaskChange } from './task-change';

/** Ends a job that the model has forgotten, in a task that the user has forgotten too. */
const MAX_JOB_SECONDS = 3600;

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
  /** The restriction of the sandbox that it runs without. */
  lift?: string;
  /** The granted variables that it asks for. */
  envKeys?: string[];
  job?: { port: number | null };
  /** For one of the task's checks on other files than the task's, or for a part of one. */
  purpose?: RunPurpose;
  partOf?: Check;
}

export interface CommandReport {
  passed: boolean;
  error: ErrorData | null;
  /** For the model. */
  text: string;
  /** Set for a check that ran. */
  checked?: CheckedRun;
}

type Ending = Pick<CommandOutcome, 'exitCode' | 'error' | 'durationMs'> & { denials?: Denial[] };

async function finishCommandRun(
  task: TaskChange,
  number: number,
  { exitCode, error, durationMs, denials = [] }: Ending,
  tree: string | null = null,
): Promise<void> {
  const fields = { exitCode, errorCode: error?.code ?? null, durationMs, tree };
  await task.tables.commandRuns.update({ taskId: task.row.id, number }, fields);
  const passed = exitCode === 0 && error === null;
  task.emit({
    type: 'command-finished',
    runId: String(number),
    passed,
    exitCode,
    error,
    durationMs,
    ...(denials.length > 0 && { denials }),
  });
}

/** For the commands of a broker that died. */
export async function finishLostRuns(task: TaskChange, error: ErrorData): Promise<void> {
  for (const { number } of await task.tables.commandRuns.find({ taskId: task.row.id, durationMs: IsNull() })) {
    await finishCommandRun(task, number, { exitCode: null, error, durationMs: 0 });
  }
}

async function startCommandRun(
  task: TaskChange,
  run: Pick<CommandRunRow, 'callId' | 'command' | 'cwd' | 'checkKind' | 'purpose' | 'partOf'>,
  job: CommandRequest['job'],
): Promise<number> {
  const taskId = task.row.id;
  const number = ((await task.tables.commandRuns.first({ taskId }, { number: 'DESC' }))?.number ?? 0) + 1;
  const unknownYet = { tree: null, exitCode: null, errorCode: null, durationMs: null, summary: null };
  await task.tables.commandRuns.insert({ taskId, number, ...run, ...unknownYet, startedAt: task.time });
  const runId = String(number);
  const { callId, command, checkKind, purpose } = run;
  task.emit({
    type: 'command-started',
    runId,
    callId,
    command,
    check: checkKind,
    output: outputArtifact(runId),
    ...(job && { job }),
    ...(purpose && { purpose }),
  });
  return number;
}

async function treeNow(run: TaskRun, { scope, purpose }: CommandRequest): Promise<string> {
  if (purpose === 'baseline' && scope?.worktree) return scope.worktree.baseTree;
  return scope ? (await run.exec.call('snapshot', { scope })).tree : recordChanges(run);
}

/** The project is read anew, because the user can change its access while a check waits for its turn. */
async function termsOf(
  run: TaskRun,
  request: CommandRequest,
  check?: Check,
): Promise<Pick<ExecRequest, 'sandbox' | 'variables' | 'timeoutMs'>> {
  const { row, project, plan } = await run.ledger.read(run.ref);
  const { commandTimeoutSeconds } = await run.store.transact(run.ref.tenant, readSettings);
  const { lift, envKeys = [], timeoutSeconds = Infinity, job } = request;
  // The gate takes a check's words for a check in the background too.
  const hasWordsOfCheck =
    (request.cwd ?? '.') === '.' && row.options.checks.some((known) => formatCommand(known) === formatCommand(request));
  const lifts = [
    lift ?? [],
    check ? standingLifts(project.access, row.permits, check) : [],
    hasWordsOfCheck || check ? [] : impliedLifts(request),
  ].flat();
  const frozenFiles = plan?.grant.forbiddenFiles ?? [];
  return {
    variables: grantedValues(run, envKeys, check ? project.access.grantedVariables : []),
    sandbox: await confinementOf(run, project.access, request, { lifts, frozenFiles }),
    timeoutMs: Math.ceil(Math.min(timeoutSeconds, job ? MAX_JOB_SECONDS : commandTimeoutSeconds) * 1000),
  };
}

async function runNow(
  run: TaskRun,
  record: TaskRecord,
  request: CommandRequest,
  check?: Check,
): Promise<CommandReport> {
  const { ledger, ref, exec, signal } = run;
  const { program, args, cwd = '.', callId, job, purpose = null } = request;
  const command = formatCommand(request);
  const partOf = request.partOf ? formatCommand(request.partOf) : null;
  if (job) requireRoomForJob(ref, job.port);
  const terms = await termsOf(run, request, check);

  // The files can change while a check runs, by its own doing or the user's. It speaks for those that it began on.
  const tree = check ? await treeNow(run, request) : null;
  signal.throwIfAborted();
  const startedAt = new Date();
  const number = await ledger.change(ref, (task) =>
    startCommandRun(task, { callId, command, cwd, checkKind: check?.kind ?? null, purpose, partOf }, job),
  );
  const runId = String(number);

  async function runToItsEnd(): Promise<CommandReport> {
    try {
      signal.throwIfAborted();
      const scope = request.scope ?? execScope(run, record);
      const isCheck = Boolean(check ?? request.makesByProducts);
      const outcome = await exec.call('runCommand', { scope, program, args, cwd, runId, isCheck, job, ...terms });
      const ranToItsEnd = outcome.error?.code !== 'CANCELLED';
      if (check && ranToItsEnd && !request.scope) await recordChanges(run);
      const { error } = outcome;
      const passed = outcome.exitCode === 0 && error === null;
      const ending = { runId, passed, cutShort: error?.message ?? null, startedAt: startedAt.toISOString() };
      const read = check && tree && ranToItsEnd && (await readRun(run, { scope, kind: check.kind, tree, ...ending }));
      await ledger.change(ref, async (task) => {
        if (read) await saveReading(task, number, read);
        await finishCommandRun(task, number, outcome, ranToItsEnd ? tree : null);
        if (outcome.warning) task.emit({ type: 'notice', notice: 'workspaceWarning', message: outcome.warning });
      });
      if (!read) return { passed, error, text: describeOutcome(command, runId, outcome) };
      const checked = { check, command, number, outcome, ...read };
      return { passed, error, text: describeCheck(checked), checked };
    } catch (error) {
      const ending = { exitCode: null, error: toErrorData(error), durationMs: Date.now() - startedAt.getTime() };
      await ledger.change(ref, (task) => finishCommandRun(task, number, ending));
      throw error;
    }
  }

  const ended = runToItsEnd();
  if (!job) return ended;
  trackJob(run, { taskId: ref.id, id: runId, command, port: job.port, startedAt: startedAt.toISOString() }, ended);
  const start = await exec.call('awaitJob', { runId });
  return start ? { passed: true, error: null, text: describeJobStart(command, runId, job.port, start) } : ended;
}

/** Runs a command that has been allowed, and records it. One of the task's checks counts as a check whoever asks. */
export async function runCommand(run: TaskRun, request: CommandRequest): Promise<CommandReport> {
  const { ledger, ref, signal } = run;
  const record = await ledger.read(ref);
  const command = formatCommand(request);
  const check = request.partOf ?? record.row.options.checks.find((known) => formatCommand(known) === command);
  if (!check || request.job || (request.cwd ?? '.') !== '.') return runNow(run, record, request);

  const message = `${command} waits for the checks of other tasks. Its time limit starts when it runs.`;
  return inCheckQueue(
    signal,
    () => ledger.change(ref, (task) => task.emit({ type: 'notice', notice: 'checksQueued', message })),
    () => runNow(run, record, request, check),
  );
}
