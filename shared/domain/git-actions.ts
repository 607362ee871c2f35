// The git actions that can lose work or publish it. Each is previewed first, and runs only with its preview's token.
import Type, { type Static } from 'typebox';
import { GitAddress } from './git';
import { exactly, nullable, oneOf, Strings, Time } from './schema';

export const GitName = Type.String({ minLength: 1, maxLength: 500, pattern: '^[^\\x00\\r\\n]*$' });
export const GitPath = Type.String({ minLength: 1, maxLength: 4096, pattern: '^[^\\x00]*$' });
/** Files or folders of the project. Without any, all of it. */
export const GitPaths = Type.Optional(Type.Array(GitPath, { minItems: 1, maxItems: 1000 }));

export const GuardedAction = Type.Union([
  exactly({ kind: oneOf(['push', 'forcePush']), remote: Type.Optional(GitName) }),
  exactly({ kind: oneOf(['reset', 'rebase']), target: GitName }),
  exactly({ kind: oneOf(['clean', 'discard']), paths: GitPaths }),
  exactly({ kind: oneOf(['deleteBranch', 'deleteTag', 'removeRemote']), name: GitName }),
  exactly({ kind: oneOf(['setRemote']), name: GitName, url: GitName }),
  exactly({ kind: oneOf(['abort']) }),
  exactly({ kind: oneOf(['restore', 'forget']), id: GitName }),
]);
export type GuardedAction = Static<typeof GuardedAction>;
export type ActionKind = GuardedAction['kind'];

/** `total` can be more than is listed. */
export const CommitList = Type.Object({
  kind: oneOf(['dropped', 'rewritten', 'published', 'sent', 'gained']),
  total: Type.Integer(),
  commits: Type.Array(Type.Object({ id: Type.String(), subject: Type.String(), author: Type.String() })),
});
export type CommitList = Static<typeof CommitList>;

/** Files, relative to the project; `orphaned` lists the branches that lose their upstream. */
export const NameList = Type.Object({
  kind: oneOf(['overwritten', 'deleted', 'spared', 'inDropped', 'inSent', 'sensitive', 'restored', 'orphaned']),
  total: Type.Integer(),
  names: Strings,
});
export type NameList = Static<typeof NameList>;

export const GitPreview = Type.Object({
  /** Stands for this action on this very state. */
  token: Type.String(),
  /** The branch, tag or remote that is changed. */
  name: Type.String(),
  /** What it is moved to: a revision, a branch on a remote, or an address. */
  target: Type.String(),
  /** The address that a remote has now. */
  formerUrl: nullable(Type.String()),
  sendsTo: Type.Array(GitAddress),
  /** Empty lists are left out. */
  commits: Type.Array(CommitList),
  names: Type.Array(NameList),
  /** Whether what it takes away is kept. */
  keeps: Type.Boolean(),
});
export type GitPreview = Static<typeof GitPreview>;

/** Something that an action took away, pinned under `refs/forgepilot/kept/`. */
export const KeptWork = Type.Object({
  id: Type.String(),
  ref: Type.String(),
  time: Time,
  action: Type.String(),
  kind: oneOf(['files', 'staged', 'branch', 'remote', 'tag']),
  /** Of the branch or tag; empty for files. */
  name: Type.String(),
  commit: Type.String(),
  subject: Type.String(),
});
export type KeptWork = Static<typeof KeptWork>;

export const GitOutcome = Type.Object({
  kept: Type.Array(KeptWork),
  /** A rebase or the like has stopped half way, and waits to be continued or aborted. */
  stopped: Type.Boolean(),
});
export type GitOutcome = Static<typeof GitOutcome>;
