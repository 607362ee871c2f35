import Type, { type Static } from 'typebox';
import { oneOf } from './schema';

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
  before: Type.Union([Type.String(), Type.Null()]),
  after: Type.Union([Type.String(), Type.Null()]),
  notShown: Type.Optional(oneOf(['binary', 'tooLarge'])),
});
export type FileSides = Static<typeof FileSides>;
