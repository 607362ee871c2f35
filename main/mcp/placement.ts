import type { Caller } from '@shared/domain/caller';
import type { McpPlace } from '@shared/domain/mcp-terms';
import type { ExecScope } from '@shared/workers/exec';
import type { SavedServer } from './saved';

/** For whom a server runs, and where. */
export interface Placement {
  caller: Caller;
  server: SavedServer;
  /** Null for the one that the user starts, which lives in the shared worker. */
  taskId: string | null;
  /** The task's, or the one in whose checkout the server runs. */
  projectId?: string;
  worktree: string | null;
  /** The user's own folder: for a server that the sandbox keeps to reading it, and for their start of a repository's. */
  checkout?: string;
  /** What a sandbox around the worktree needs to know. */
  task?: { scope: ExecScope; frozenFiles: string[] };
}

export function placeOf({ server, worktree, checkout }: Placement): McpPlace {
  if (server.definition.launch.transport === 'http') return 'address';
  if (worktree) return 'worktree';
  return checkout ? 'checkout' : 'ownFolder';
}

/** The one folder that a server on this machine is told of. */
export function rootOf({ server, worktree, checkout }: Placement): string | null {
  return worktree ?? (server.sandbox && checkout ? checkout : null);
}
