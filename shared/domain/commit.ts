import Type, { type Static } from 'typebox';
import { Exclusions } from './changes';
import { nullable, oneOf } from './schema';

/** What `git commit` would have done in this repository, and ForgePilot does not. */
const Skipped = Type.Array(oneOf(['hooks', 'signing']));

/** `branch` is null where HEAD was detached. */
export const PickedCommit = Type.Object({ id: Type.String(), branch: nullable(Type.String()) });
export type PickedCommit = Static<typeof PickedCommit>;

/** The accepted part of a task's change, as one commit on the task's branch. */
export const TaskCommit = Type.Object({
  id: Type.String(),
  branch: Type.String(),
  subject: Type.String(),
  skipped: Skipped,
  /** The task's `tree` and `excluded` when it was made. */
  madeFrom: Type.Object({ tree: Type.String(), excluded: Exclusions }),
  /** An applied task is still `picking` if a crash came after its files were written and before HEAD had moved. */
  state: oneOf(['committed', 'kept', 'picking', 'picked']),
  /** The commit that a cherry-pick put on the user's own branch. */
  picked: nullable(PickedCommit),
});
export type TaskCommit = Static<typeof TaskCommit>;

/** The commit that would be made now. */
export const CommitPreview = Type.Object({
  /** That of the task's earlier commit, or else a draft. */
  message: Type.String(),
  /** As `Name <address>`. */
  author: Type.String(),
  branch: Type.String(),
  /** Where a cherry-pick would go; null where HEAD is detached. */
  currentBranch: nullable(Type.String()),
  /** The task started from work that is not in the commit's parent, so the checks ran on other files. */
  leavesOutUncommitted: Type.Boolean(),
  skipped: Skipped,
});
export type CommitPreview = Static<typeof CommitPreview>;
