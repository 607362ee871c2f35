import type {
  CommitDetails,
  DiffPage,
  GitFile,
  GitHead,
  GitLog,
  GitProgress,
  GitRef,
  GitRemote,
  GitStatus,
  GitWorktree,
  MadeCommit,
} from '../domain/git';
import type { GitOutcome, GitPreview, GuardedAction, KeptWork } from '../domain/git-actions';
import type { PathPatterns } from '../domain/path-rules';
import { ForgeError } from '../errors';

export const stoppedInTime = (): ForgeError =>
  new ForgeError('CANCELLED', 'The git action was stopped before it began.', { recoverable: true });

/** The user's own checkout. */
export interface GitScope {
  projectPath: string;
  env: Record<string, string>;
  /** Whether the filters that the repository defines may run. */
  runsFilters: boolean;
}

export interface GitWriteScope extends GitScope {
  projectId: string;
  patterns: PathPatterns;
  /** Null where hooks, signing and the other programs that git's settings name may not run. */
  programs: {
    /** Beyond `env`: what ssh, gpg and credential helpers need. */
    variables: Record<string, string>;
    offline: boolean;
    /** Git is ended once it has printed nothing for this long. */
    silenceSeconds: number;
  } | null;
}

export interface Paging {
  cursor?: string;
  limit?: number;
}

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export interface LogQuery extends Paging {
  from?: string;
  path?: string;
  query?: string;
}

export interface DiffQuery {
  of: string;
  path: string;
  from?: string;
}

export interface CommitRequest {
  message: string;
  runsHooks: boolean;
  signsOff: boolean;
}

export interface BranchRequest {
  name: string;
  from?: string;
  switch?: boolean;
}

/** What a commit message can be drafted from. */
export interface StagedFacts {
  /** The first of them. */
  files: GitFile[];
  total: number;
  /** Of the files that a model may see, which `quoted` names. `withheld` counts those that it may not. */
  diff: string;
  quoted: string[];
  withheld: number;
  recentSubjects: string[];
  lastCommitTime: string | null;
}

type Looks<Params = unknown> = Params & { scope: GitScope };
type Writes<Params = unknown> = Params & { scope: GitWriteScope };

export interface ExecGitProtocol {
  gitHead(params: Looks): GitHead;
  gitStatus(params: Looks<Paging>): GitStatus;
  gitLog(params: Looks<LogQuery>): GitLog;
  gitShow(params: Looks<Paging & { commit: string }>): CommitDetails;
  gitDiff(params: Looks<DiffQuery>): DiffPage;
  gitDiffPage(params: Looks<{ cursor: string }>): DiffPage;
  gitRefs(params: Looks<Paging>): Page<GitRef>;
  gitRemotes(params: Looks): GitRemote[];
  /** The one named, or else the one that the current branch follows. */
  gitFindRemote(params: Looks<{ remote?: string }>): GitRemote;
  /** `ownFolder` is where ForgePilot keeps its own. */
  gitWorktrees(params: Looks<Paging & { ownFolder: string }>): Page<GitWorktree>;
  gitKept(params: Looks<Paging>): Page<KeptWork>;
  gitStagedFacts(params: Writes): StagedFacts;

  gitInit(params: Writes): null;
  gitStage(params: Writes<{ paths?: string[] }>): { leftOut: string[] };
  gitUnstage(params: Writes<{ paths?: string[] }>): null;
  gitCommit(params: Writes<CommitRequest>): MadeCommit;
  gitCreateBranch(params: Writes<BranchRequest>): GitOutcome;
  gitSwitch(params: Writes<{ name: string }>): GitOutcome;
  gitFetch(params: Writes<{ remote: GitRemote }>): null;
  gitContinue(params: Writes): GitOutcome;
  /** With a token, it fails as `gitPerform` would if that is not the preview's. */
  gitPreview(params: Writes<{ action: GuardedAction; token?: string }>): GitPreview;
  gitPerform(params: Writes<{ action: GuardedAction; token: string }>): GitOutcome;
  gitProgress(params: { projectId: string }): GitProgress | null;
  gitCancel(params: { projectId: string }): null;
}
