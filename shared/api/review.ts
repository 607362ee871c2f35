import Type from 'typebox';
import { ConflictSides, Exclusions, RollbackPreview } from '../domain/changes';
import { Checkpoint } from '../domain/checkpoint';
import { Task } from '../domain/task';
import { anyoneLooks, method } from './define';
import { seen, taskId } from './tasks';

const path = Type.String({ maxLength: 4096 });

// What a person does with a change before and after applying it. `task.actions` says which of them fit now.
export const reviewApi = {
  /** Looks at the worktree of a stopped task again, to take in what the user has edited there. */
  'tasks.refresh': method({ taskId }, Task, anyoneLooks),
  /** Replaces what is left out. `tasks.apply` then applies the rest, and the checks are stale until `tasks.recheck`. */
  'tasks.choose': method({ taskId, excluded: Exclusions }, Task, { needs: 'edit' }),
  /**
   * Runs the checks on exactly the accepted part, merged onto the user's present files, in a worktree of its own. The
   * task is `validating` meanwhile, and then waits for its patch again; a conflict is left in its `error`.
   */
  'tasks.recheck': method({ taskId }, Task, { needs: 'check' }),
  /** Undoes the task's change to one file, in the worktree. A checkpoint is saved first. */
  'tasks.restore': method({ taskId, seen, path }, Task, { needs: 'edit' }),
  /**
   * Moves the task onto the user's present files. The coder redoes the files that conflict, and the checks run again.
   * A checkpoint is saved first.
   */
  'tasks.update': method({ taskId }, Task, { needs: 'edit' }),
  /** Oldest first. */
  'tasks.checkpoints': method({ taskId }, Type.Array(Checkpoint), anyoneLooks),
  /** Takes the worktree and the conversation back. To undo it, rewind to the `undo` of its `rewound` event. */
  'tasks.rewind': method({ taskId, seen, checkpoint: Type.Integer({ minimum: 1 }) }, Task, { needs: 'edit' }),
  /** For a path that a `PATCH_CONFLICT` from `tasks.apply` named. */
  'tasks.conflict': method({ taskId, path }, ConflictSides, anyoneLooks),
  /** What rolling back an applied task would write. It writes nothing. */
  'tasks.previewRollback': method({ taskId }, RollbackPreview, anyoneLooks),
  /** Undoes a rollback, three-way like the rest. */
  'tasks.reapply': method({ taskId }, Task, { needs: 'edit' }),
};
