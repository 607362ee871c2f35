import { randomUUID } from 'node:crypto';
import type { Caller } from '@shared/domain/caller';
import { type Command, formatCommand, parseCommandLine } from '@shared/domain/command-line';
import type { LandingConflict, LandingRun } from '@shared/domain/landing';
import { trialStatuses } from '@shared/domain/landing-rules';
import type { Check, Project } from '@shared/domain/project';
import { hasCode } from '@shared/errors';
import { type ExecScope, outputArtifact } from '@shared/workers/exec';
import { getProject } from '../projects/projects';
import { readSettings } from '../settings';
import type { LandingRow } from '../store/rows';
import { inCheckQueue } from '../tasks/commands';
import { confinementOf, grantedValues, standingLifts } from '../tasks/confinement';
import type { TaskRecord } from '../tasks/record';
import { requireCommands } from '../tasks/user-files';
import { closeWorktree } from '../tasks/worktrees';
import { findSetupRefusal } from '../tools/set-up-command';
import { type LandingContext, landingScope, outputHolder, partsOf } from './context';
import { changeLanding } from './record';
import { checksFailed, conflictError } from './refusals';

export interface Trial extends LandingContext {
  /** The landing and its tasks, as they were when it was asked for. */
  row: LandingRow;
  records: TaskRecord[];
  caller: Caller;
  signal: AbortSignal;
}

export function unionOfChecks(records: TaskRecord[]): Check[] {
  const checks = records.flatMap(({ row }) => row.options.checks);
  return [...new Map(checks.map((check) => [formatCommand(check), check])).values()];
}

export function notYetRun(command: Command & Partial<Check>): LandingRun {
  const unknownYet = { exitCode: null, error: null, durationMs: null, output: null };
  return { command: formatCommand(command), kind: command.kind ?? null, state: 'notRun', ...unknownYet };
}

/** Read again for each command, because the user can take their trust back during a trial. */
async function trustedProject({ store, ref, row }: Trial): Promise<Project> {
  const project = await store.transact(ref.tenant, (tables) => getProject(tables, row.projectId));
  requireCommands(project);
  return project;
}

/** Returns whether it passed. One without a `kind` is the set-up command. */
async function runCommand(
  trial: Trial,
  scope: ExecScope,
  { program, args, kind }: Command & Partial<Check>,
  record: (fields: Partial<LandingRun>) => Promise<void>,
): Promise<boolean> {
  const { store, ref, exec, signal } = trial;
  const { access } = await trustedProject(trial);
  // A check runs the code of every task, so it gets only the lifts that each of them was given.
  const lifts = trial.records
    .map(({ row }) => (kind ? standingLifts(access, row.permits, { kind, program, args }) : ['network']))
    .reduce((common, own) => common.filter((lift) => own.includes(lift)));
  const frozenFiles = trial.records.flatMap(({ plan }) => plan?.grant.forbiddenFiles ?? []);
  const sandbox = await confinementOf(trial, access, { program, args }, { lifts, frozenFiles });
  const variables = grantedValues(trial, [], kind ? access.grantedVariables : []);
  const timeoutMs = (await store.transact(ref.tenant, readSettings)).commandTimeoutSeconds * 1000;
  const runId = `landing-${randomUUID()}`;
  await record({ state: 'running', output: { taskId: outputHolder(trial.row), artifact: outputArtifact(runId) } });
  signal.throwIfAborted();
  const request = { scope, program, args, cwd: '.', runId, timeoutMs, isCheck: true, sandbox, variables };
  const { exitCode, error, durationMs } = await exec.call('runCommand', request);
  signal.throwIfAborted();
  const passed = exitCode === 0 && error === null;
  await record({ state: passed ? 'passed' : 'failed', exitCode, error, durationMs });
  return passed;
}

/** A set-up command that fails does not end the trial, as it does not end a task: the checks decide. */
async function openTrialWorktree(trial: Trial, bare: ExecScope): Promise<ExecScope> {
  const { exec, signal } = trial;
  const userTree = await exec.call('captureUserTree', { scope: bare });
  signal.throwIfAborted();
  const { worktree, warnings } = await exec.call('createWorktree', { scope: bare, base: 'current' });
  await changeLanding(trial, (landing) => Object.assign(landing, { userTree, warnings }));
  const scope = { ...bare, worktree };
  const project = await trustedProject(trial);
  if (project.setupCommand === null) return scope;
  const command = parseCommandLine(project.setupCommand);
  const forbidden = trial.records.flatMap(({ plan }) => plan?.grant.forbiddenCommands ?? []);
  const refusal = await findSetupRefusal(trial, project, command, forbidden);
  if (refusal) {
    await changeLanding(trial, (landing) =>
      landing.warnings.push(`The set-up command was not run. ${refusal.message}`),
    );
    return scope;
  }
  await runCommand(trial, scope, command, (fields) =>
    changeLanding(trial, (landing) => (landing.setup = { ...(landing.setup ?? notYetRun(command)), ...fields })),
  );
  return scope;
}

async function refuseConflicts(trial: Trial, conflicts: LandingConflict[]): Promise<void> {
  trial.signal.throwIfAborted();
  if (conflicts.length === 0) return;
  await changeLanding(trial, (landing) => (landing.conflicts = conflicts));
  throw conflictError(trial.row, conflicts);
}

async function mergeAndCheck(trial: Trial, bare: ExecScope): Promise<void> {
  const { exec, signal, records } = trial;
  const [parts, checks] = [partsOf(trial, records), unionOfChecks(records)];
  // First in memory: a worktree can take minutes, and lacks the ignored files that an apply would meet.
  await refuseConflicts(trial, await exec.call('findLandingConflicts', { scope: bare, parts }));
  if (checks.length === 0) return;
  const scope = await openTrialWorktree(trial, bare);
  signal.throwIfAborted();
  await refuseConflicts(trial, await exec.call('mergeLanding', { scope, parts }));
  const { tree } = await exec.call('snapshot', { scope });
  await changeLanding(trial, (landing) => Object.assign(landing, { status: 'checking', tree }));

  const failed: string[] = [];
  for (const [index, check] of checks.entries()) {
    const record = (fields: Partial<LandingRun>): Promise<void> =>
      changeLanding(trial, (landing) => Object.assign(landing.checks[index] ?? {}, fields));
    const passed = await inCheckQueue(
      signal,
      () => record({ state: 'queued' }),
      () => runCommand(trial, scope, check, record),
    );
    if (!passed) failed.push(formatCommand(check));
  }
  if (failed.length > 0) throw checksFailed(failed);
}

/** Returns if the tasks merge and every check passes on them together. Either way its worker and worktree are gone. */
export async function runTrial(trial: Trial): Promise<void> {
  const { supervisor, ref, signal, row } = trial;
  const scope = await landingScope(trial, row);
  try {
    for (;;) {
      try {
        return await mergeAndCheck(trial, scope);
      } catch (error) {
        // The supervisor bounds this: past its limit, the next call fails with another code.
        if (signal.aborted || !hasCode(error, 'PROCESS_EXITED')) throw error;
      }
      await closeWorktree(trial, scope);
      const { status, checks, setup, tree } = row;
      await changeLanding(trial, (landing) => Object.assign(landing, { status, checks, setup, tree }));
    }
  } finally {
    await supervisor.release(ref.id);
    await closeWorktree(trial, scope);
  }
}

/** Records why a trial ended short. Does nothing to a landing that has moved on. */
export function endTrial(
  context: LandingContext,
  status: 'failed' | 'cancelled' | 'interrupted',
  error: LandingRow['error'],
): Promise<void> {
  return changeLanding(context, (landing) => {
    if (!trialStatuses.includes(landing.status)) return;
    Object.assign(landing, { status, error });
    for (const run of [landing.setup, ...landing.checks]) {
      if (run?.state === 'running') run.state = 'stopped';
      if (run?.state === 'queued') run.state = 'notRun';
    }
  });
}
