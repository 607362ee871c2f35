import Type from 'typebox';
import { CommitPreview } from '../domain/commit';
import { nullable } from '../domain/schema';
import { Task } from '../domain/task';
import { method, readerLooks } from './define';
import { seen, taskId } from './tasks';

/** Without a message, the commit gets the one that `branches.previewCommit` shows. */
const commitRequest = { taskId, seen, message: Type.Optional(Type.String({ maxLength: 50_000 })) };

// The ways out of a task besides an apply. All but the export need `commit` among the task's actions. None pushes.
export const branchesApi = {
  /** As `tasks.diff`, but of the accepted part alone; null where there is none. */
  'branches.exportPatch': method({ taskId }, Type.Object({ artifact: nullable(Type.String()) }), readerLooks),
  /** Changes nothing, and fails as a commit would. */
  'branches.previewCommit': method({ taskId }, CommitPreview, readerLooks),
  /** Commits the accepted part on the task's branch, in place of an earlier commit. The task goes on waiting. */
  'branches.commit': method(commitRequest, Task, { needs: 'edit' }),
  /** Commits, and then ends the task and gives its worktree back. The branch stays. */
  'branches.keep': method(commitRequest, Task, { needs: 'edit' }),
  /**
   * Commits, and then puts the commit on the user's current branch and its change in their files, after which the task
   * counts as applied. A `PATCH_CONFLICT` leaves only the commit on the task's branch.
   */
  'branches.cherryPick': method(commitRequest, Task, { needs: 'edit' }),
};
