import type { ExecScope } from './exec';

/** Each `scope` stands for a project, and for none of its tasks. */
export interface ExecHomeProtocol {
  createWorkspace(params: { root: string; git: boolean; env: Record<string, string> }): null;
  /** The project's worktrees that a person or a coder can have edited. `name` is the id of the task. */
  findTaskWorktrees(params: { scope: ExecScope; taskIds: string[] }): { name: string; path: string }[];
  /** Deletes its worktrees, its own folder in the data folder, `paths`, and the refs that pin the owners' trees. */
  eraseProject(params: { scope: ExecScope; ownerIds: string[]; paths: string[] }): null;
}
