import type { CheckResult, CheckSummary } from '@shared/domain/checks';
import { formatCommand } from '@shared/domain/command-line';
import type { CheckKind } from '@shared/domain/vocabulary';
import { outputArtifact } from '@shared/workers/exec';
import type { PatchRow, TaskRow } from '../store/rows';
import { evidenceTree } from '../tasks/choice';
import type { CommandRunRow } from './tables';

const unread: CheckSummary = { tests: null, errors: 0, warnings: 0, coverage: null, origins: null };

function hasPassed({ exitCode, errorCode }: Pick<CommandRunRow, 'exitCode' | 'errorCode'>): boolean {
  return exitCode === 0 && errorCode === null;
}

/**
 * A part of a check can show that the check fails, and never that it passes. A part that fails with no failed test may
 * only have been selected wrongly.
 */
export function provesFailure(passed: boolean, summary?: CheckSummary | null): boolean {
  return !passed && (summary?.tests?.failed ?? 0) > 0;
}

export function resultOf(run: CommandRunRow, kind: CheckKind, stale: boolean): CheckResult {
  const runId = String(run.number);
  return {
    command: run.partOf ?? run.command,
    kind,
    passed: hasPassed(run),
    stale,
    durationMs: run.durationMs ?? 0,
    runId,
    output: outputArtifact(runId),
    ...(run.summary ?? unread),
    part: run.partOf && run.command,
  };
}

/** The run that speaks for each check. `runs` are the task's finished ones, newest first. */
export function resultsOf(task: { row: TaskRow; patch: PatchRow | null }, runs: CommandRunRow[]): CheckResult[] {
  const { checks, checksOnly } = task.row.options;
  const tree = evidenceTree(task);
  const evidence = runs.filter((run) =>
    run.partOf === null ? run.purpose === null : provesFailure(hasPassed(run), run.summary),
  );
  return checks.flatMap((check) => {
    const command = formatCommand(check);
    const ofCheck = evidence.filter((run) => (run.partOf ?? run.command) === command);
    // Accepting a hunk again, or rewinding, brings an earlier tree back, and its evidence with it.
    const run = ofCheck.find((candidate) => candidate.tree === tree) ?? ofCheck[0];
    return run ? resultOf(run, check.kind, !checksOnly && run.tree !== tree) : [];
  });
}
