import path from 'node:path';
import { canMove } from '@shared/domain/task-status';
import type { ExecScope } from '@shared/workers/exec';
import { bareScope, indexFolder, scopeFolders } from '../tasks/context';
import type { EvaluationContext } from './context';
import { evaluationsFolder } from './folder';
import { stopTask } from './unattended';

export function workspaceFolder({ dataFolder }: EvaluationContext, projectId: string): string {
  return path.join(evaluationsFolder(dataFolder), projectId);
}

/** For the second worktree of a case's project, in which the hidden tests run. */
export function judgingScope(context: EvaluationContext, projectId: string, projectPath: string): ExecScope {
  return bareScope(context.dataFolder, context.caller, { id: projectId, path: projectPath }, `${projectId}-judge`);
}

/** Frees all the disk that a case took, but for its task's artifacts. Safe to repeat, and after a crash. */
export async function clearWorkspace(context: EvaluationContext, projectId: string): Promise<void> {
  const { store, ledger, actions, supervisor, dataFolder, tenant, caller } = context;
  const [project, tasks] = await store.transact(
    tenant,
    async (tables) => [await tables.projects.first({ id: projectId }), await tables.tasks.find({ projectId })] as const,
  );
  for (const { id } of tasks) {
    const ref = { tenant, id };
    await stopTask(context, ref);
    const { status } = await ledger.row(ref);
    if (status !== 'completed' && canMove(status, 'rolledBack')) await actions.rollback({ caller, ref });
  }
  const workspace = workspaceFolder(context, projectId);
  const scope = judgingScope(context, projectId, project?.path ?? workspace);
  const exec = supervisor.exec(null);
  if (project) await exec.call('removeWorktree', { scope });
  const index = indexFolder(dataFolder, projectId);
  if (tasks.length > 0) await supervisor.indexer().call('closeIndex', { folder: index });
  const folders = [workspace, index, scope.folders.project, scope.folders.task];
  await exec.call('removeEvaluationFiles', { scope, folders });
}

/** Also removes the project and its task, with the conversation and the artifacts. */
export async function eraseWorkspace(context: EvaluationContext, projectId: string): Promise<void> {
  const { store, supervisor, dataFolder, tenant } = context;
  await clearWorkspace(context, projectId);
  const tasks = await store.transact(tenant, (tables) => tables.tasks.find({ projectId }));
  await supervisor.exec(null).call('removeEvaluationFiles', {
    scope: judgingScope(context, projectId, workspaceFolder(context, projectId)),
    folders: tasks.map(({ id }) => scopeFolders(dataFolder, projectId, { tenant, id }).task),
  });
  await store.transact(tenant, async (tables) => {
    for (const { id: taskId } of tasks) {
      await tables.openFailures.delete({ taskId });
      await tables.lessonRecalls.delete({ taskId });
    }
    await tables.lessons.delete({ projectId });
    await tables.tasks.delete({ projectId });
    await tables.projects.delete({ id: projectId });
  });
}
