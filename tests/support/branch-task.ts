import type { Selection } from '@shared/domain/changes';
import { onTestFinished } from 'vitest';
import { describeFolder, startExecTask } from './exec-task';
import { createProject, type Files, type TestProject } from './project';

/** A task with a worktree, and its ways out. `folder` is the one to open, counted from the project's. */
export async function startTask(files: Files, prepare: (project: TestProject) => unknown = () => {}, folder = '') {
  const project = createProject(onTestFinished, files);
  prepare(project);
  const task = await startExecTask(project, { folder: project.path(folder) });
  await task.approve();
  const { scope } = task;
  const accepted = async (selection?: Selection) => {
    const { baseTree, tree } = await task.snapshot();
    return { scope, baseTree, tree, ...selection };
  };
  const commit = async (selection?: Selection, message = 'Do it') =>
    task.worker.call('commitChange', { ...(await accepted(selection)), message });
  return {
    project,
    task,
    branch: scope.worktree!.branch,
    /** Runs in the opened folder. */
    git: (...args: string[]) => project.git('-C', scope.projectPath, ...args),
    /** The path of the exported file. */
    patch: async (selection?: Selection) =>
      task.artifact(await task.worker.call('writeAcceptedPatch', await accepted(selection))),
    commit,
    pick: async (selection?: Selection) =>
      task.worker.call('cherryPick', { scope, commit: (await commit(selection)).id }),
    /** All that a refused cherry-pick must leave alone. */
    state: () => [describeFolder(project.root), project.git('rev-parse', 'HEAD'), project.git('ls-files', '--stage')],
  };
}
