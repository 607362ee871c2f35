import type { CheckSummary, Diagnostic, NewTests, QualityGate } from '@shared/domain/checks';
import type { CheckKind, RunPurpose } from '@shared/domain/vocabulary';
import type { ErrorCode } from '@shared/errors';
import { entity, integer, json, key, optional, text } from '../store/columns';

export interface CheckOptions {
  /** The task runs the checks and nothing else. No model takes part. */
  checksOnly?: true;
  /** The next run of the checks repeats what failed in this task, which may be the task itself. */
  rerunsFailuresOf?: string;
  /** Mode `fix`: the runs that the planner is told of. Empty where the checks could not run first. */
  firstRuns?: number[];
  /** The coder has had its one chance at failures that were there before. */
  toldOfOldFailures?: true;
  /** The version of the change when the coder was asked about those alone. Kept until the checks let the task go on. */
  askedAboutOldAt?: number;
  /** The tree that `newTests` is about. */
  triedTestsOn?: string;
  newTests?: NewTests;
  /** Digests of findings, and of the change and gate that an override is for. */
  dismissedFindings?: string[];
  gateOverride?: string;
}

export interface CommandRunRow {
  taskId: string;
  number: number;
  callId: string | null;
  command: string;
  cwd: string;
  checkKind: CheckKind | null;
  /** The tree that a check is evidence for; null for other commands, and for a check that was cut short. */
  tree: string | null;
  exitCode: number | null;
  errorCode: ErrorCode | null;
  startedAt: string;
  /** Null while it runs. */
  durationMs: number | null;
  purpose: RunPurpose | null;
  /** The command line of the check that it is a narrower form of. */
  partOf: string | null;
  /** Null for other commands than checks, and for runs of the first release. */
  summary: CheckSummary | null;
}

/** Apart from the runs, which are read whenever a task is. */
export interface RunDiagnosticsRow {
  taskId: string;
  number: number;
  diagnostics: Diagnostic[];
}

export interface QualityGateRow {
  projectId: string;
  gate: QualityGate;
}

export const checkTables = {
  commandRuns: entity<CommandRunRow>('command_runs', {
    taskId: key(text),
    number: key(integer),
    callId: optional(text),
    command: text,
    cwd: text,
    checkKind: optional(text),
    tree: optional(text),
    exitCode: optional(integer),
    errorCode: optional(text),
    startedAt: text,
    durationMs: optional(integer),
    purpose: optional(text),
    partOf: optional(text),
    summary: optional(json),
  }),
  runDiagnostics: entity<RunDiagnosticsRow>('run_diagnostics', {
    taskId: key(text),
    number: key(integer),
    diagnostics: json,
  }),
  qualityGates: entity<QualityGateRow>('quality_gates', { projectId: key(text), gate: json }),
};
