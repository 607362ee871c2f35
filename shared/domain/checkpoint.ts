import Type, { type Static } from 'typebox';
import { oneOf, Time } from './schema';

/** The worktree and the coder's conversation at one moment. */
export const Checkpoint = Type.Object({
  /** Counts from 1 in each task. */
  number: Type.Integer(),
  /** The end of a coder's turn, or the state just before something that the user did, so that it can be undone. */
  reason: oneOf(['turn', 'beforeRewind', 'beforeRestore', 'beforeUpdate']),
  /** The start of the coder's last words at that moment. */
  summary: Type.String(),
  /** How many files were changed. */
  files: Type.Integer(),
  createdAt: Time,
});
export type Checkpoint = Static<typeof Checkpoint>;
