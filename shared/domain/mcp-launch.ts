import { formatCommand } from './command-line';
import type { McpDefinition, McpLaunch, McpOAuth } from './mcp';

/** As it was saved: variables and secrets are named, and not filled in. */
export function describeLaunch(launch: McpLaunch): string {
  return launch.transport === 'http' ? launch.url : formatCommand({ program: launch.command, args: launch.args });
}

/** A local server's variables, or a remote one's headers. */
export function pairsOf(launch: McpLaunch): { name: string; text: string }[] {
  return launch.transport === 'http' ? launch.headers : launch.env;
}

/** A header that the user has given is never replaced by a sign-in's. */
export function maySignIn(launch: McpLaunch): boolean {
  return launch.transport === 'http' && !launch.headers.some(({ name }) => name.toLowerCase() === 'authorization');
}

/** Without the empty ones, and nothing if all are, so that a launch which needs none keeps its digest. */
export function oauthOf({ clientId, clientSecret, scope, callbackPort }: McpOAuth): McpOAuth | undefined {
  const given = Object.entries({ clientId, clientSecret, scope, callbackPort }).filter(([, value]) => value);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

function mapOAuth(oauth: McpOAuth, change: (text: string) => string): McpOAuth {
  const entries = Object.entries(oauth);
  return Object.fromEntries(entries.map(([name, value]) => [name, typeof value === 'string' ? change(value) : value]));
}

/** Passes each text that may hold a `${…}` through `change`. */
export function mapLaunch(launch: McpLaunch, change: (text: string) => string): McpLaunch {
  const pairs = pairsOf(launch).map(({ name, text }) => ({ name, text: change(text) }));
  if (launch.transport === 'http') {
    const { url, oauth } = launch;
    return { ...launch, url: change(url), headers: pairs, ...(oauth && { oauth: mapOAuth(oauth, change) }) };
  }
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
