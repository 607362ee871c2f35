// Apart from the schemas, so that thin clients can use them without typebox.
import { formatCommand } from './command-line';
import type { McpDefinition, McpLaunch } from './mcp';

/** When a call asks: each time, until it is allowed for the task or the project, or not while its tool stays the same. */
export const mcpApprovalLevels = ['always', 'first', 'never'] as const;
export type McpApprovalLevel = (typeof mcpApprovalLevels)[number];

/** A program in the task's worktree, a program in a folder of its own, or an address. */
export const mcpPlaces = ['worktree', 'ownFolder', 'address'] as const;
export type McpPlace = (typeof mcpPlaces)[number];

export const mcpStates = ['stopped', 'starting', 'running', 'failed'] as const;
export type McpState = (typeof mcpStates)[number];

export const DEFAULT_MCP_TIMEOUT_SECONDS = 60;
export const MAX_MCP_TIMEOUT_SECONDS = 3600;
/** In characters, for a configuration that is pasted and for the arguments of a trial call. */
export const MAX_MCP_TEXT_LENGTH = 60_000;

/** As it was saved: variables and secrets are named, and not filled in. */
export function describeLaunch(launch: McpLaunch): string {
  return launch.transport === 'http' ? launch.url : formatCommand({ program: launch.command, args: launch.args });
}

/** A local server's variables, or a remote one's headers. */
export function pairsOf(launch: McpLaunch): { name: string; text: string }[] {
  return launch.transport === 'http' ? launch.headers : launch.env;
}

/** Passes each text that may hold a `${…}` through `change`. */
export function mapLaunch(launch: McpLaunch, change: (text: string) => string): McpLaunch {
  const pairs = pairsOf(launch).map(({ name, text }) => ({ name, text: change(text) }));
  if (launch.transport === 'http') return { ...launch, url: change(launch.url), headers: pairs };
  const { command, args, cwd } = launch;
  return { ...launch, command: change(command), args: args.map(change), env: pairs, ...(cwd && { cwd: change(cwd) }) };
}

/** The secrets that a server names, as `${input:NAME}`. */
export function secretsNamedBy({ launch }: Pick<McpDefinition, 'launch'>): string[] {
  const names = new Set<string>();
  mapLaunch(launch, (text) => {
    for (const [, name = ''] of text.matchAll(/\$\{input:([^{}]+)\}/g)) names.add(name);
    return text;
  });
  return [...names];
}
