import Type, { type Static } from 'typebox';
import { Project } from '../domain/project';
import { nullable, oneOf, Time } from '../domain/schema';
import { anyoneLooks, method } from './define';

export const WorktreeInfo = Type.Object({
  path: Type.String(),
  projectPath: Type.String(),
  /** Null where no known task has it. */
  task: nullable(Type.Object({ id: Type.String(), title: Type.String() })),
  /** Only `free` and `orphan` ones are ever removed. An orphan that may hold work is `unapplied`. */
  state: oneOf(['inUse', 'unapplied', 'free', 'orphan']),
  bytes: Type.Integer(),
  usedAt: Time,
});
export type WorktreeInfo = Static<typeof WorktreeInfo>;

export const worktreesApi = {
  /** The tenant's worktrees, the most recently used first. */
  'worktrees.list': method({}, Type.Array(WorktreeInfo), anyoneLooks),
  /** Removes the free ones and the orphans, and returns them. */
  'worktrees.clean': method({}, Type.Array(WorktreeInfo), { needs: 'edit' }),
  /** Sets the command line that runs in each of the project's new worktrees. Null removes it. */
  'worktrees.setup': method({ projectId: Type.String(), command: nullable(Type.String({ maxLength: 4096 })) }, Project),
  /** Whether the project's new tasks edit the user's own files. Tasks that have begun to edit stay where they are. */
  'worktrees.inPlace': method({ projectId: Type.String(), inPlace: Type.Boolean() }, Project),
};
