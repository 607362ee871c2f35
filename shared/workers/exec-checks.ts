import type { CheckSummary, Diagnostic, NewTest } from '../domain/checks';
import type { Command } from '../domain/command-line';
import type { CheckKind } from '../domain/vocabulary';
import type { Scoped, TreePair } from './exec';

export interface RunReading {
  summary: CheckSummary;
  /** The gravest, and as many as fit one message. */
  diagnostics: Diagnostic[];
}

export interface FinishedRun {
  runId: string;
  kind: CheckKind;
  tree: string;
  passed: boolean;
  /** Null where it ran to its own end; else why it did not. */
  cutShort: string | null;
  /** Reports that are older were not written by this run. */
  startedAt: string;
}

export interface TestChange {
  /** The changed files that are tests, or serve them. */
  testFiles: string[];
  onlyTests: boolean;
  tests: NewTest[];
}

export interface ExecChecksProtocol {
  /** Parses a check's output and the reports that it left in the worktree, and keeps all of it for the methods below. */
  readRun(params: Scoped<FinishedRun>): RunReading;
  /** The baseline may be another task's. Null where either run was never read, or has been deleted. */
  compareRuns(params: Scoped<{ runId: string; baseline: { artifacts: string; runId: string } }>): RunReading | null;
  /** The check for the packages that hold `paths`. Null where it cannot be narrowed, or that would leave out nothing. */
  narrowToAffected(params: Scoped<{ tree: string; check: Command; paths: string[] }>): Command | null;
  narrowToTests(params: Scoped<{ tree: string; check: Command; failures: Diagnostic[] }>): Command | null;
  findNewTests(params: Scoped<TreePair>): TestChange;
  /** The runs are those of the checks on the base with the new tests. */
  judgeNewTests(params: Scoped<{ tests: NewTest[]; runIds: string[] }>): NewTest[];
  /** In the user's folder, the nearest first. */
  findNearTests(params: Scoped<{ paths: string[]; request: string }>): { frameworks: string[]; paths: string[] };
}
