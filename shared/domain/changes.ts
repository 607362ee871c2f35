import Type, { type Static } from 'typebox';
import { nullable, oneOf } from './schema';

export const Hunk = Type.Object({
  /** Unique in its task, and the same for as long as the hunk's file, place and content are. */
  id: Type.String(),
  oldStart: Type.Integer(),
  oldLines: Type.Integer(),
  newStart: Type.Integer(),
  newLines: Type.Integer(),
});
export type Hunk = Static<typeof Hunk>;

export const Change = Type.Object({
  path: Type.String(),
  operation: oneOf(['create', 'modify', 'delete', 'rename']),
  /** The former path of a renamed file. */
  from: Type.Optional(Type.String()),
  binary: Type.Boolean(),
  additions: Type.Integer(),
  deletions: Type.Integer(),
  hunks: Type.Array(Hunk),
  /** Set where the change makes a test file prove less. It goes by the text of the diff, so it is a hint. */
  testFlag: Type.Optional(oneOf(['deleted', 'skipped', 'weakened'])),
  /** The user has edited this file in the worktree. */
  editedByHand: Type.Optional(Type.Boolean()),
  /** The coder's reason for its latest edit. */
  reason: Type.Optional(Type.String()),
  /** The first step of the plan that names the file, counted from 1. */
  step: Type.Optional(Type.Integer()),
});
export type Change = Static<typeof Change>;

/** The part of a change to apply: whole files and single hunks. With neither, all of it. */
export const Selection = Type.Object({
  files: Type.Optional(Type.Array(Type.String(), { minItems: 1 })),
  hunks: Type.Optional(Type.Array(Type.String(), { minItems: 1 })),
});
export type Selection = Static<typeof Selection>;

/** The two sides of one changed file, as artifacts. A side is null where the file is absent or is not shown. */
export const FileSides = Type.Object({
  before: nullable(Type.String()),
  after: nullable(Type.String()),
  notShown: Type.Optional(oneOf(['binary', 'tooLarge'])),
});
export type FileSides = Static<typeof FileSides>;

/** The part of a change that the user has rejected. A hunk that the coder changes gets a new id, and so is back in. */
export const Exclusions = Type.Object({ files: Type.Array(Type.String()), hunks: Type.Array(Type.String()) });
export type Exclusions = Static<typeof Exclusions>;

const Artifact = nullable(Type.String());

/** The versions of a file that conflicts, as artifacts. Each is null where the file is absent or is not shown. */
export const ConflictSides = Type.Object({
  base: Artifact,
  current: Artifact,
  proposed: Artifact,
  /** All three merged, with git's conflict markers; null unless both `current` and `proposed` are UTF-8 text. */
  merged: Artifact,
  notShown: Type.Optional(oneOf(['binary', 'tooLarge'])),
  /** Of the user's file. A resolution names it, so that none overwrites what the user has saved since. */
  currentHash: Type.String(),
});
export type ConflictSides = Static<typeof ConflictSides>;

/** What to write in place of a conflict: the task's version, or `text`, which takes the file's line ends and mark. */
export const Resolution = Type.Object({
  path: Type.String(),
  currentHash: Type.String(),
  text: Type.Optional(Type.String({ maxLength: 2 * 1024 * 1024 })),
});
export type Resolution = Static<typeof Resolution>;

export const RollbackPreview = Type.Object({
  /** `before` is the user's file now, and `after` is what it would become. Empty if there are conflicts. */
  files: Type.Array(
    Type.Object({
      path: Type.String(),
      operation: Change.properties.operation,
      from: Type.Optional(Type.String()),
      ...FileSides.properties,
    }),
  ),
  conflicts: Type.Array(Type.String()),
});
export type RollbackPreview = Static<typeof RollbackPreview>;
