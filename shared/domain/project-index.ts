import Type, { type Static } from 'typebox';
import { defaultWeights, type Weights } from './ranking';
import { exactly, nullable, oneOf } from './schema';

/** Why the index knows a file by its name alone. */
export const Omission = oneOf(['binary', 'large', 'sensitive', 'link', 'unreadable']);
export type Omission = Static<typeof Omission>;

const weight = Type.Optional(Type.Number({ minimum: 0, maximum: 100 }));

export const IndexSettings = exactly({
  /** The project's own ignore rules, in gitignore syntax. They hold for tracked files too. */
  excluded: Type.Array(Type.String({ minLength: 1, maxLength: 500 }), { maxItems: 200 }),
  /** Those that differ from the defaults. */
  weights: Type.Unsafe<Partial<Weights>>(
    exactly(Object.fromEntries(Object.keys(defaultWeights).map((name) => [name, weight]))),
  ),
  /** The model profile for semantic search, which is off without one. */
  embeddingProfile: nullable(Type.String({ maxLength: 200 })),
});
export type IndexSettings = Static<typeof IndexSettings>;

const Progress = Type.Object({ done: Type.Integer(), total: Type.Integer() });
export type Progress = Static<typeof Progress>;

export const IndexStatus = Type.Object({
  /** Searches give the same answers in every state, and only take longer before `ready`. */
  state: oneOf(['listing', 'text', 'symbols', 'ready', 'paused']),
  /** In files, while the state is `text` or `symbols`. */
  progress: nullable(Progress),
  /** The files whose text is searched, and their size. */
  files: Type.Integer(),
  bytes: Type.Integer(),
  symbols: Type.Integer(),
  diskBytes: Type.Integer(),
  languages: Type.Array(Type.Object({ name: Type.String(), files: Type.Integer() })),
  omitted: Type.Array(Type.Object({ reason: Omission, files: Type.Integer() })),
  /** The first of the project's ignore files, and the folders that are skipped unless git tracks them. */
  ignoreFiles: Type.Array(Type.String()),
  skippedFolders: Type.Array(Type.String()),
  problems: Type.Array(Type.Object({ kind: oneOf(['notWatching', 'tooManyFiles', 'failed']), message: Type.String() })),
});
export type IndexStatus = Static<typeof IndexStatus>;

export const OmittedPage = Type.Object({
  files: Type.Array(Type.Object({ path: Type.String(), bytes: Type.Integer() })),
  next: nullable(Type.String()),
});
export type OmittedPage = Static<typeof OmittedPage>;
