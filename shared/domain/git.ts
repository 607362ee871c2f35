import Type, { type Static } from 'typebox';
import { nullable, oneOf, Strings, Time } from './schema';

export const GitHead = Type.Object({
  /** `none`: the folder is in no repository, or in one that ignores it. `unborn`: the branch has no commit yet. */
  state: oneOf(['none', 'unborn', 'branch', 'detached']),
  /** During a rebase HEAD is detached, and this is the branch being rebased. */
  branch: nullable(Type.String()),
  commit: nullable(Type.String()),
  operation: nullable(oneOf(['rebase', 'merge', 'cherry-pick', 'revert', 'am', 'bisect'])),
});
export type GitHead = Static<typeof GitHead>;

export const FileChange = oneOf(['added', 'modified', 'deleted', 'renamed', 'untracked', 'conflicted']);
export type FileChange = Static<typeof FileChange>;

export const GitFile = Type.Object({
  /** Relative to the project. A repository inside it ends in `/`. */
  path: Type.String(),
  from: Type.Optional(Type.String()),
  staged: nullable(FileChange),
  /** `untracked` and `conflicted` appear here alone. */
  unstaged: nullable(FileChange),
});
export type GitFile = Static<typeof GitFile>;

export const GitStatus = Type.Object({
  ...GitHead.properties,
  /** Such as `origin/main`. The counts are as of the last fetch. */
  upstream: nullable(Type.String()),
  /** The upstream is configured, and the remote no longer has it. */
  upstreamGone: Type.Boolean(),
  ahead: Type.Integer(),
  behind: Type.Integer(),
  /** From the top of the repository to the project, ending in `/`; empty where they are the same. */
  prefix: Type.String(),
  /** A file can be both staged and unstaged; `files` counts it once. All but `stagedOutside` are of the project. */
  counts: Type.Object({
    files: Type.Integer(),
    staged: Type.Integer(),
    unstaged: Type.Integer(),
    untracked: Type.Integer(),
    conflicted: Type.Integer(),
    stagedOutside: Type.Integer(),
  }),
  /** Stays the same while the list of files does. */
  stamp: Type.String(),
  files: Type.Array(GitFile),
  next: nullable(Type.String()),
});
export type GitStatus = Static<typeof GitStatus>;

export const GitCommit = Type.Object({
  id: Type.String(),
  parents: Strings,
  subject: Type.String(),
  author: Type.String(),
  email: Type.String(),
  time: Time,
  /** The branches and tags that point at it. */
  refs: Type.Array(Type.Object({ kind: oneOf(['branch', 'remote', 'tag']), name: Type.String() })),
});
export type GitCommit = Static<typeof GitCommit>;

export const GitLog = Type.Object({ commits: Type.Array(GitCommit), next: nullable(Type.String()) });
export type GitLog = Static<typeof GitLog>;
