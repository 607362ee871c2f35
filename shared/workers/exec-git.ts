import type { GitHead, GitLog, GitStatus } from '../domain/git';

/** The user's own checkout. */
export interface GitScope {
  projectPath: string;
  env: Record<string, string>;
  /** Whether the filters that the repository defines may run. */
  runsFilters: boolean;
}

export interface Paging {
  cursor?: string;
  limit?: number;
}

export interface LogQuery extends Paging {
  from?: string;
  path?: string;
  query?: string;
}

type Scoped<Params = unknown> = Params & { scope: GitScope };

export interface ExecGitProtocol {
  gitHead(params: Scoped): GitHead;
  gitStatus(params: Scoped<Paging>): GitStatus;
  gitLog(params: Scoped<LogQuery>): GitLog;
}
