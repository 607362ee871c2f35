import type { Stats } from 'node:fs';
import path from 'node:path';
import { pathRules } from '@shared/domain/path-rules';
import { noPatterns } from '@shared/domain/shown-paths';
import { ForgeError } from '@shared/errors';
import { resolveWorkspaceEntry, resolveWorkspacePath, type WorkspacePath } from '@shared/node/workspace-path';
import type { ExecScope } from '@shared/workers/exec';
import { statOf } from '../files/entry';

export function refusal(message: string, detail: string): ForgeError {
  return new ForgeError('INVALID_INPUT', message, { detail });
}

/** The file that the path leads to. */
export function resolveFile(scope: ExecScope, given: string): Promise<WorkspacePath> {
  return resolveWorkspacePath(scope.worktree?.root ?? scope.projectPath, given);
}

/** Like `resolveFile`, but a link at the end of the path is meant itself. */
export function resolveEntry(scope: ExecScope, given: string): Promise<WorkspacePath> {
  return resolveWorkspaceEntry(scope.worktree?.root ?? scope.projectPath, given);
}

export function isSensitive({ shown }: ExecScope, { relative }: WorkspacePath): boolean {
  return pathRules(shown?.paths ?? noPatterns).isSensitive(relative);
}

/** The gate has refused already; this holds even if it fails to. */
export function refuseSensitive(scope: ExecScope, file: WorkspacePath): void {
  if (!isSensitive(scope, file)) return;
  throw new ForgeError('SENSITIVE_FILE_ACCESS_DENIED', `"${file.relative}" may hold secrets.`, {
    detail: 'Go on without it. Tell the user what to put there, or write an example such as .env.example.',
  });
}

/** Refuses all but a file or a link. Opening a FIFO would wait for ever. */
export async function requireFile(scope: ExecScope, { absolute, relative }: WorkspacePath): Promise<Stats> {
  const stats = await statOf(absolute);
  if (stats?.isFile() || stats?.isSymbolicLink()) return stats;
  if (stats?.isDirectory()) throw refusal(`"${relative}" is a folder.`, 'Use list_directory, and name one file in it.');
  if (stats) throw refusal(`"${relative}" is a pipe, a socket or a device.`, 'Only ordinary files can be used.');
  const userHasIt = scope.worktree && (await statOf(path.join(scope.projectPath, relative)));
  const detail = userHasIt
    ? "The user has it, but this task's copy does not: git ignores it, it is newer, or the task has removed it."
    : 'Find the right path with list_directory or search_text.';
  throw refusal(`There is no file "${relative}".`, detail);
}
