import type { Change } from '@shared/domain/changes';
import type { QualityGate } from '@shared/domain/checks';
import type { Project } from '@shared/domain/project';
import type { CheckResult, Task } from '@shared/domain/task';
import { ForgeError } from '@shared/errors';
import { IsNull, Not } from 'typeorm';
import { resultsOf } from '../checks/results';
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
  gate: QualityGate | null;
}

export async function loadRecord(tables: Tables, row: TaskRow): Promise<TaskRecord> {
  const taskId = row.id;
  const patch = await tables.patches.first({ taskId, version: row.patchVersion });
  const runs = await tables.commandRuns.find({ taskId, tree: Not(IsNull()) }, { order: { number: 'DESC' } });
  const plan = await tables.plans.first({ taskId, version: row.planVersion });
  const project = await getProject(tables, row.projectId);
  const gate = (await tables.qualityGates.first({ projectId: project.id }))?.gate ?? null;
  return { row, project, plan, patch, checks: resultsOf({ row, patch }, runs), gate };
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
