import { formatCommand } from './command-line';
import type { McpDefinition, McpLaunch } from './mcp';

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
