import type { BlameRange, MarkedFile, OpenedFile, Page, Revealed, RowPage, TreeEntry } from '../domain/files';
import type { PathPatterns } from '../domain/path-rules';
import type { ExecScope } from './exec';

/** The files that a person looks at. */
export interface BrowseScope {
  /** A real path: the project's folder, or its counterpart in a worktree. */
  root: string;
  projectPath: string;
  env: Record<string, string>;
  /** `forbidden` is what the policy keeps from everyone. */
  patterns: PathPatterns;
  /** Set in a worktree. `tree` is what the task's change leads to. */
  task: { scope: ExecScope; baseTree: string; tree: string; rejected: string[] } | null;
}

interface AtPath {
  scope: BrowseScope;
  path: string;
}

export interface ExecFilesProtocol {
  listFolder(params: AtPath & { cursor?: string }): Page<TreeEntry>;
  listUncommittedMarks(params: { scope: BrowseScope; cursor?: string }): Page<MarkedFile>;
  stampPaths(params: { scope: BrowseScope; paths: string[] }): string[];
  openFile(params: AtPath & { unmasked: boolean }): OpenedFile;
  readBaseText(params: AtPath): { text: string; next: string | null } | null;
  readMoreText(params: { cursor: string }): Page<string>;
  readFileRows(params: AtPath & { row?: number; line?: number }): RowPage;
  blameFile(params: AtPath & { cursor?: string }): Page<BlameRange>;
  saveFile(params: AtPath & { hash: string; text: string }): { hash: string };
  showInFileManager(params: { path: string; env: Record<string, string> }): Revealed;
}
