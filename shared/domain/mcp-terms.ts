// Apart from the schemas, so that thin clients can use them without typebox.

/** When a call asks: each time, until it is allowed for the task or the project, or not while its tool stays the same. */
export const mcpApprovalLevels = ['always', 'first', 'never'] as const;
export type McpApprovalLevel = (typeof mcpApprovalLevels)[number];

/** A program in the task's worktree, in the user's checkout or in a folder of its own, or an address. */
export const mcpPlaces = ['worktree', 'checkout', 'ownFolder', 'address'] as const;
export type McpPlace = (typeof mcpPlaces)[number];

/** As for commands. A local server has the first until the user gives it another. */
export const mcpSandboxLevels = ['full-access', 'workspace-write', 'read-only'] as const;
export type McpSandboxLevel = (typeof mcpSandboxLevels)[number];
/** Among a confined server's domains: every one that is not denied. */
export const ANY_DOMAIN = '*';

export const MAX_PORT = 65_535;

export const mcpStates = ['stopped', 'starting', 'running', 'failed'] as const;
export type McpState = (typeof mcpStates)[number];

export const DEFAULT_MCP_TIMEOUT_SECONDS = 60;
export const MAX_MCP_TIMEOUT_SECONDS = 3600;
/** In characters, for a configuration that is pasted and for the arguments of a trial call. */
export const MAX_MCP_TEXT_LENGTH = 60_000;
