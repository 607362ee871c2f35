import type { PathPatterns } from '../domain/path-rules';
import type { ProjectFacts } from '../domain/project';
import type { TrustReport } from '../domain/trust-report';
import type { ToolsOf } from '../tools';

export interface IndexerScope {
  /** A real path: the project's folder, or its counterpart in a task's worktree. */
  root: string;
  /** Empty for the bundled one. */
  ripgrepPath: string;
  /** The project's and the policy's own. The built-in sensitive files count without them. */
  patterns?: PathPatterns;
}

export interface IndexerProtocol {
  detect(params: IndexerScope): ProjectFacts;
  inspectTrust(params: IndexerScope): TrustReport;
  /** The values to mask, from the sensitive files under the root. */
  findSecrets(params: IndexerScope): string[];
  runTool(params: IndexerScope & { name: ToolsOf<'indexer'>; args: unknown }): string;
}
