import { formatCommand } from '@shared/domain/command-line';
import type { Project } from '@shared/domain/project';
import type { CheckResult, Task } from '@shared/domain/task';
import { outputArtifact } from '@shared/workers/exec';
import { IsNull, Not } from 'typeorm';
import { getProject } from '../projects/projects';
import type { PatchRow, PlanRow, TaskRow } from '../store/rows';
import type { Tables } from '../store/store';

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
  const checks = row.options.checks.flatMap((check): CheckResult[] => {
    const command = formatCommand(check);
    const run = runs.find((candidate) => candidate.command === command);
    if (!run) return [];
    const passed = run.exitCode === 0 && run.errorCode === null;
    const runId = String(run.number);
    const stale = run.tree !== patch?.tree;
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
