import path from 'node:path';
import type { ExecScope } from '@shared/workers/exec';
import type { LandingRequest } from '@shared/workers/exec-landing';
import { getProject } from '../projects/projects';
import type { LandingRow } from '../store/rows';
import { selectionOf } from '../tasks/choice';
import { execScope, isGuest, scopeFolders, type TaskContext } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';

/** Workers, worktrees and the log take a landing for one more task: `ref` holds the landing's id. */
export type LandingContext = TaskContext;

export function contextOfTask(context: LandingContext, id: string): TaskContext {
  return { ...context, ref: { tenant: context.ref.tenant, id } };
}

/** The output of a landing's commands is kept with its first task, where clients can read it like any other. */
export function outputHolder({ tasks }: LandingRow): string {
  return tasks[0]?.id ?? '';
}

export async function landingScope(context: LandingContext, row: LandingRow): Promise<ExecScope> {
  const { dataFolder, store, commandEnv, ref } = context;
  const project = await store.transact(ref.tenant, (tables) => getProject(tables, row.projectId));
  const folders = scopeFolders(dataFolder, project.id, { ...ref, id: outputHolder(row) });
  return {
    taskId: row.id,
    tenant: ref.tenant,
    isGuest: isGuest(context, ref.tenant),
    projectPath: project.path,
    worktree: null,
    folders: { ...folders, task: path.join(dataFolder, 'landings', row.id) },
    env: commandEnv,
  };
}

export function readTasks(context: LandingContext, { tasks }: LandingRow): Promise<TaskRecord[]> {
  return Promise.all(tasks.map(({ id }) => context.ledger.read(contextOfTask(context, id).ref)));
}

export function partsOf(context: LandingContext, records: TaskRecord[]): LandingRequest['parts'] {
  return records.flatMap((record) => {
    if (!record.patch) return [];
    const { baseTree, tree } = record.patch;
    return { scope: execScope(context, record), baseTree, tree, ...selectionOf(record) };
  });
}
