import Type from 'typebox';
import {
  CommitDetails,
  DiffPage,
  GitHead,
  GitLog,
  GitProgress,
  GitRef,
  GitRemote,
  GitStatus,
  GitWorktree,
  MadeCommit,
  MessageDraft,
} from '../domain/git';
import { GitName, GitOutcome, GitPath, GitPaths, GitPreview, GuardedAction, KeptWork } from '../domain/git-actions';
import { nullable, pageOf, Strings } from '../domain/schema';
import { method, readerLooks } from './define';

const projectId = Type.String({ maxLength: 100 });
const cursor = Type.Optional(Type.String({ maxLength: 200 }));
const limit = Type.Optional(Type.Integer({ minimum: 1, maximum: 1000 }));
const edits = { needs: 'edit' } as const;
/** `of` is `staged`, `unstaged` or a commit's id. `from` is a renamed file's former path. */
const fileDiff = {
  projectId,
  of: Type.String({ pattern: '^(staged|unstaged|[0-9a-f]{40,64})$' }),
  path: GitPath,
  from: Type.Optional(GitPath),
};

/** These start programs that git's settings name, such as ssh or a merge driver, or choose where code is sent. */
export function runsPrograms({ kind }: GuardedAction): boolean {
  return ['push', 'forcePush', 'rebase', 'setRemote', 'removeRemote'].includes(kind);
}

// The user's own checkout. Paths are relative to the project.
export const gitApi = {
  /** It looks at no file of the project, so its cost does not grow with the repository. */
  'git.head': method({ projectId }, GitHead, readerLooks),
  /** Later pages, asked for with `next`, come from the same scan. */
  'git.status': method({ projectId, cursor, limit }, GitStatus, readerLooks),
  /** Newest first; empty without a commit. In a subfolder of a repository, only the commits that touch it. */
  'git.log': method(
    {
      projectId,
      cursor,
      limit,
      from: Type.Optional(GitName),
      path: Type.Optional(GitPath),
      query: Type.Optional(GitName),
    },
    GitLog,
    readerLooks,
  ),
  'git.show': method({ projectId, commit: GitName, cursor }, CommitDetails, readerLooks),
  /** Refuses a sensitive file. */
  'git.diff': method(fileDiff, DiffPage, readerLooks),
  /** The same for any file, and on record. */
  'git.revealDiff': method(fileDiff, DiffPage, edits),
  'git.diffPage': method({ projectId, cursor: Type.String({ maxLength: 200 }) }, DiffPage, readerLooks),
  /** Branches, remote branches and tags, the newest of each first. */
  'git.refs': method({ projectId, cursor }, pageOf(GitRef), readerLooks),
  'git.remotes': method({ projectId }, Type.Array(GitRemote), readerLooks),
  'git.worktrees': method({ projectId, cursor }, pageOf(GitWorktree), readerLooks),
  'git.kept': method({ projectId, cursor }, pageOf(KeptWork), readerLooks),

  'git.init': method({ projectId }, Type.Null(), edits),
  /** A conflicted file, or a new one that is sensitive, is staged only by its own name; `leftOut` names the first few. */
  'git.stage': method({ projectId, paths: GitPaths }, Type.Object({ leftOut: Strings }), edits),
  'git.unstage': method({ projectId, paths: GitPaths }, Type.Null(), edits),
  /** A message for what is staged. It may ask a model, and falls back on the files' names. */
  'git.draft': method({ projectId }, MessageDraft, { needs: 'edit', onlyLooks: true }),
  'git.commit': method({ projectId, message: Type.String({ maxLength: 50_000 }) }, MadeCommit, edits),
  'git.createBranch': method(
    { projectId, name: GitName, from: Type.Optional(GitName), switch: Type.Optional(Type.Boolean()) },
    GitOutcome,
    edits,
  ),
  /** A remote branch, such as `origin/fix`, gets a local one that follows it. Uncommitted work is never overwritten. */
  'git.switch': method({ projectId, name: GitName }, GitOutcome, edits),
  'git.fetch': method({ projectId, remote: Type.Optional(GitName) }, Type.Object({ remote: Type.String() }), {
    needs: 'command',
  }),
  /** Goes on with a rebase, merge, cherry-pick or revert whose conflicts are resolved. */
  'git.continue': method({ projectId }, GitOutcome, { needs: 'command' }),

  /** Says what the action would lose. It changes nothing, and contacts no remote. */
  'git.preview': method({ projectId, action: GuardedAction }, GitPreview, readerLooks),
  /** Refused, with the reason `moved`, unless a preview made now would give this token. */
  'git.perform': method({ projectId, action: GuardedAction, token: Type.String({ maxLength: 100 }) }, GitOutcome, {
    needs: ({ action }) => (runsPrograms(action) ? 'command' : 'edit'),
  }),
  /** Of the action under way in the project, if there is one. */
  'git.progress': method({ projectId }, nullable(GitProgress), readerLooks),
  'git.cancel': method({ projectId }, Type.Null(), edits),
};
