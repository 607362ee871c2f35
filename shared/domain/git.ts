import Type, { type Static } from 'typebox';
import { ErrorSchema, nullable, oneOf, Strings, Time } from './schema';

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

export const CommitDetails = Type.Object({
  ...GitCommit.properties,
  body: Type.String(),
  /** Null where it is the author. */
  committer: nullable(Type.String()),
  /** The project's files that differ from the first parent. The line counts are null for a binary file. */
  files: Type.Array(
    Type.Object({
      path: Type.String(),
      from: Type.Optional(Type.String()),
      change: FileChange,
      additions: nullable(Type.Integer()),
      deletions: nullable(Type.Integer()),
    }),
  ),
  next: nullable(Type.String()),
});
export type CommitDetails = Static<typeof CommitDetails>;

/** A piece of each side of a file. The pieces of all pages, joined, are the two texts. Null where there is no file. */
export const DiffPage = Type.Object({
  before: nullable(Type.String()),
  after: nullable(Type.String()),
  notShown: nullable(oneOf(['binary', 'tooLarge', 'repository'])),
  /** Stays the same while both texts do. */
  stamp: Type.String(),
  next: nullable(Type.String()),
});
export type DiffPage = Static<typeof DiffPage>;

export const GitRef = Type.Object({
  kind: oneOf(['branch', 'remote', 'tag']),
  name: Type.String(),
  commit: Type.String(),
  subject: Type.String(),
  time: Time,
  current: Type.Boolean(),
  upstream: nullable(Type.String()),
  ahead: Type.Integer(),
  behind: Type.Integer(),
  /** The worktree that has this branch checked out. */
  worktree: nullable(Type.String()),
});
export type GitRef = Static<typeof GitRef>;

/** Without its password. `local` is whether it is on this machine. */
export const GitAddress = Type.Object({ url: Type.String(), local: Type.Boolean() });
export type GitAddress = Static<typeof GitAddress>;

export const GitRemote = Type.Object({ name: Type.String(), fetch: GitAddress, push: Type.Array(GitAddress) });
export type GitRemote = Static<typeof GitRemote>;

export const GitWorktree = Type.Object({
  path: Type.String(),
  branch: nullable(Type.String()),
  commit: nullable(Type.String()),
  /** `forgepilot`: one of ForgePilot's that none of the caller's tasks holds, such as a free one. */
  owner: oneOf(['project', 'user', 'task', 'forgepilot']),
  task: nullable(Type.Object({ id: Type.String(), title: Type.String() })),
  locked: Type.Boolean(),
  missing: Type.Boolean(),
});
export type GitWorktree = Static<typeof GitWorktree>;

export const MessageDraft = Type.Object({
  message: Type.String(),
  source: oneOf(['task', 'model', 'files']),
  model: nullable(Type.String()),
  /** How many staged files the model was not told of, because they are sensitive or hidden from tasks. */
  withheld: Type.Integer(),
  /** Why a model that is set up wrote no draft. */
  problem: nullable(ErrorSchema),
});
export type MessageDraft = Static<typeof MessageDraft>;

export const MadeCommit = Type.Object({ commit: GitCommit, skipped: Type.Array(oneOf(['hooks', 'signing'])) });
export type MadeCommit = Static<typeof MadeCommit>;

/** `line` is the last thing that git or a hook printed. */
export const GitProgress = Type.Object({ line: Type.String(), percent: nullable(Type.Integer()) });
export type GitProgress = Static<typeof GitProgress>;
