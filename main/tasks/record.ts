import type { Change } from '@shared/domain/changes';
import type { QualityGate } from '@shared/domain/checks';
import type { Project } from '@shared/domain/project';
import type { CheckResult, Task } from '@shared/domain/task';
import { ForgeError } from '@shared/errors';
import { In, IsNull, Not } from 'typeorm';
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

type Runs = Parameters<typeof resultsOf>[1];
type ProjectPart = Pick<TaskRecord, 'project' | 'gate'>;

async function loadProjectPart(tables: Tables, projectId: string): Promise<ProjectPart> {
  const project = await getProject(tables, projectId);
  return { project, gate: (await tables.qualityGates.first({ projectId }))?.gate ?? null };
}

async function assemble(tables: Tables, row: TaskRow, part: ProjectPart, runs: Runs): Promise<TaskRecord> {
  const { id: taskId, patchVersion, planVersion } = row;
  const patch = patchVersion === 0 ? null : await tables.patches.first({ taskId, version: patchVersion });
  const plan = planVersion === 0 ? null : await tables.plans.first({ taskId, version: planVersion });
  return { row, ...part, plan, patch, checks: resultsOf({ row, patch }, runs) };
}

function findCheckRuns({ commandRuns }: Tables, rows: TaskRow[]): Promise<Runs> {
  const where = { taskId: In(rows.map(({ id }) => id)), tree: Not(IsNull()) };
  return commandRuns.find(where, { order: { number: 'DESC' } });
}

export async function loadRecord(tables: Tables, row: TaskRow): Promise<TaskRecord> {
  return assemble(tables, row, await loadProjectPart(tables, row.projectId), await findCheckRuns(tables, [row]));
}

/** For a page of tasks. A query costs more than its rows do, so what they have in common is read once. */
export async function loadRecords(tables: Tables, rows: TaskRow[]): Promise<TaskRecord[]> {
  const runs = Map.groupBy(await findCheckRuns(tables, rows), ({ taskId }) => taskId);
  const parts = new Map<string, ProjectPart>();
  const records: TaskRecord[] = [];
  for (const row of rows) {
    const part = parts.get(row.projectId) ?? (await loadProjectPart(tables, row.projectId));
    parts.set(row.projectId, part);
    records.push(await assemble(tables, row, part, runs.get(row.id) ?? []));
  }
  return records;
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
