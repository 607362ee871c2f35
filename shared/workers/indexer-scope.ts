import type { PathPatterns } from '../domain/path-rules';
import type { Weights } from '../domain/ranking';

export interface IndexerScope {
  /** A real path: the project's folder, or its counterpart in a task's worktree. */
  root: string;
  /** Empty for the bundled one. */
  ripgrepPath: string;
  /** The project's and the policy's own. The built-in sensitive files count without them. */
  patterns?: PathPatterns;
}

/** All that the indexer knows of a project. It comes with each call, so a fresh indexer can take over at any time. */
export interface IndexedProject extends Omit<IndexerScope, 'patterns'> {
  /** Holds the index and nothing else, and can always be deleted. */
  folder: string;
  /** For git. */
  env: Record<string, string>;
  /** Patterns: of files to leave out, and of those to know by name alone. */
  excluded: string[];
  sensitive: string[];
}

/** A task's changes to the text of existing files. They leave `revision` as it is, and need no new list of files. */
export interface Edits {
  count: number;
  /** The paths of the last few, newest first, as the model wrote them. */
  latest: string[];
}

/** The files as one reader sees them. */
export interface ViewScope {
  project: IndexedProject;
  patterns: PathPatterns;
  weights: Weights;
  /** The task's files are looked at again whenever `revision` differs from the last call's. */
  task: { root: string; revision: string; edits?: Edits } | null;
}

/** A part of a file whose meaning is close to a request's. */
export interface SimilarChunk {
  path: string;
  line: number;
  endLine: number;
  /** The cosine of the two vectors. */
  similarity: number;
}
