import { In, IsNull, Not } from 'typeorm';
import { overlap } from '../../paths';
import { getProject } from '../../projects/projects';
import { execScope, type TaskRun } from '../context';
import type { TaskRecord } from '../record';
import type { TaskChange } from '../task-change';

const WORKS_IN_PLACE =
  'This task edits your own files. Each is saved before its first write, so a rollback can put it back.';

/** Two tasks in one folder could not tell their commands' writes apart. Projects can lie inside each other. */
async function findObstacle({ row, tables }: TaskChange): Promise<string | null> {
  const project = await getProject(tables, row.projectId);
  if (!project.inPlace) return 'Working in place has been turned off';
  const unsettled = { worktree: Not(IsNull()), status: Not(In(['completed', 'cancelled', 'rolledBack'])) };
  const rival = (await tables.tasks.find(unsettled)).find(
    ({ worktree }) => worktree?.inPlace && overlap(worktree.root, project.path),
  );
  return rival ? `The task "${rival.title}" (${rival.id.slice(0, 8)}) is working in your files` : null;
}

/** Where it cannot, the task stays `approved`, and its next step makes a worktree. */
export async function startInPlace(run: TaskRun, record: TaskRecord): Promise<void> {
  const worktree = await run.exec.call('beginInPlace', { scope: execScope(run, record) });
  await run.ledger.change(run.ref, async (task) => {
    const obstacle = await findObstacle(task);
    const message = obstacle ? `${obstacle}, so this one gets a worktree.` : WORKS_IN_PLACE;
    task.emit({ type: 'notice', notice: 'workspaceWarning', message });
    if (obstacle) return void (task.row.options.inPlace = false);
    task.row.worktree = worktree;
    task.moveTo('executing');
  });
}
