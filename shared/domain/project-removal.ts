import Type, { type Static } from 'typebox';
import { nullable, Strings } from './schema';

const TaskName = Type.Object({ id: Type.String(), title: Type.String() });

/** Work that is in the data folder and nowhere else. */
export const UnappliedWork = Type.Object({
  task: TaskName,
  worktree: nullable(Type.String()),
  /** The first of `files` changed paths. */
  paths: Strings,
  files: Type.Integer(),
  additions: Type.Integer(),
  deletions: Type.Integer(),
  /** The worktree may hold edits besides these, which could not be listed. */
  holdsMore: Type.Boolean(),
});
export type UnappliedWork = Static<typeof UnappliedWork>;

export const RemovalPreview = Type.Object({
  /** While there is one, the project cannot be removed. */
  running: Type.Array(TaskName),
  tasks: Type.Integer(),
  /** Changes in the user's files, which could no longer be rolled back. */
  applied: Type.Integer(),
  unapplied: Type.Array(UnappliedWork),
  /** Stands for exactly this unapplied work. Null where there is none. */
  digest: nullable(Type.String()),
});
export type RemovalPreview = Static<typeof RemovalPreview>;
