import type { Change } from '@shared/domain/changes';
import { formatCommand } from '@shared/domain/command-line';
import type { Project } from '@shared/domain/project';
import type { CheckResult, Task } from '@shared/domain/task';
import { ForgeError } from '@shared/errors';
import { outputArtifact } from '@shared/workers/exec';
import { IsNull, Not } from 'typeorm';
import { getProject } from '../projects/projects';
import type { PatchRow, PlanRow, TaskRow } from '../store/rows';
import type { Tables } from '../store/store';
import { evidenceTree } from './choice';

/** A task with all that belongs to its present state. */
export interface TaskRecord {
  row: TaskRow;
  project: Project;
  plan: PlanRow | null;
  patch: PatchRow | null;
  checks: CheckResult[];
}

export async function loadRecord(tables: Tables, row: TaskRow): Promise<TaskRecord> {
  const taskId = row.id;
  const patch = await tables.patches.first({ taskId, version: row.patchVersion });
  const runs = await tables.commandRuns.find({ taskId, tree: Not(IsNull()) }, { order: { number: 'DESC' } });
  const tree = evidenceTree({ row, patch });
  const checks = row.options.checks.flatMap((check): CheckResult[] => {
    const command = formatCommand(check);
    const ofCommand = runs.filter((candidate) => candidate.command === command);
    // Accepting a hunk again, or rewinding, brings an earlier tree back, and its evidence with it.
    const run = ofCommand.find((candidate) => candidate.tree === tree) ?? ofCommand[0];
    if (!run) return [];
    const passed = run.exitCode === 0 && run.errorCode === null;
    const runId = String(run.number);
    const stale = run.tree !== tree;
    return [
      {
        command,
        kind: check.kind,
        passed,
        stale,
        durationMs: run.durationMs ?? 0,
        runId,
        output: outputArtifact(runId),
      },
    ];
  });
  const plan = await tables.plans.first({ taskId, version: row.planVersion });
  return { row, project: await getProject(tables, row.projectId), plan, patch, checks };
}

/** Only runs on the present tree are evidence. */
export function verdictOf({ row, checks }: TaskRecord): Task['verdict'] {
  if (row.options.checks.length === 0) return 'unchecked';
  const evidence = checks.filter(({ stale }) => !stale);
  if (evidence.some(({ passed }) => !passed)) return 'failed';
  return evidence.length === row.options.checks.length ? 'passed' : 'notRun';
}

export function findChange({ patch }: Pick<TaskRecord, 'patch'>, path: string): Change {
  const change = patch?.changes.find((candidate) => candidate.path === path || candidate.from === path);
  if (change) return change;
  throw new ForgeError('INVALID_INPUT', `The task has not changed ${path}.`, {
    detail: 'Choose one of its changed files.',
  });
}
