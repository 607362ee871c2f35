import type { ProjectFacts } from '../domain/project';
import type { ToolsOf } from '../tools';

export interface IndexerScope {
  /** A real path: the project's folder, or its counterpart in a task's worktree. */
  root: string;
  /** Empty for the bundled one. */
  ripgrepPath: string;
}

export interface IndexerProtocol {
  detect(params: IndexerScope): ProjectFacts;
  runTool(params: IndexerScope & { name: ToolsOf<'indexer'>; args: unknown }): string;
}
