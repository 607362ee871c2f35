// A server's definition on its way in, where secrets are taken out of it, and at a start, where they are put back.
import type { McpDefinition, McpLaunch } from '@shared/domain/mcp';
import { mapLaunch, pairsOf, secretsNamedBy } from '@shared/domain/mcp-launch';
import { ForgeError } from '@shared/errors';
import { tokenShapes } from '../gate/token-shapes';

export interface Secret {
  name: string;
  secret: string;
}

/** So that a page of servers, and a record in the audit log, hold it whole. */
const MAX_DEFINITION_LENGTH = 16_000;
/** Less is a switch or a placeholder, such as `AUTH=none`. */
const MIN_SECRET_LENGTH = 8;
const secretName = /(key|token|secret|password|passwd|pwd|credentials?|auth|authorization|cookie|signature|[-_]pat)$/i;
const placeholder = /\$\{([^{}]+)\}/g;

function refuse(cause: string, detail: string): never {
  throw new ForgeError('INVALID_INPUT', cause, { detail });
}

export function requireAddress(text: string): URL {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol))
    refuse('The address is not an http or https URL.', 'Give one such as https://example.com/mcp.');
  if (url.username || url.password)
    refuse('The address holds a user name or a password.', 'Send it in an Authorization header instead.');
  return url;
}

export function requireValid(name: string, definition: McpDefinition): void {
  const { launch } = definition;
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u.test(name))
    refuse(
      `"${name}" cannot name a server.`,
      'Use up to 64 letters, digits, "-", "_" and ".", and begin with a letter or a digit.',
    );
  const whole = JSON.stringify(definition);
  if (whole.length > MAX_DEFINITION_LENGTH)
    refuse(`The definition is longer than ${MAX_DEFINITION_LENGTH} characters.`, 'Put the long part in a file.');
  if (launch.transport === 'stdio' && !launch.command.trim()) refuse('The command is empty.', 'Name a program.');
  if (launch.transport === 'http' && !launch.url.includes('${')) requireAddress(launch.url);
  const isHttp = launch.transport === 'http';
  const names = pairsOf(launch).map((pair) => (isHttp ? pair.name.toLowerCase() : pair.name));
  const wrong = names.find((given, at) => !/^[\w.-]+$/.test(given) || names.indexOf(given) !== at);
  if (wrong !== undefined) {
    const what = isHttp ? 'header' : 'variable';
    refuse(
      `A ${what} has an invalid name, or is given twice.`,
      'Use letters, digits, "-" and "_", and each name once.',
    );
  }
  mapLaunch(launch, (text) =>
    text.includes('\0') ? refuse('The definition holds a null character.', 'Take it out.') : text,
  );
}

/** Each secret leaves a `${input:NAME}` behind. */
export function separateSecrets(definition: McpDefinition): { definition: McpDefinition; secrets: Secret[] } {
  const { launch: given } = definition;
  const secrets: Secret[] = [];
  const taken = new Set(secretsNamedBy(definition));
  function keep(wanted: string, secret: string): string {
    const stem = wanted.replace(/^-+/, '');
    let name = stem;
    for (let count = 2; taken.has(name); count++) name = `${stem}-${count}`;
    taken.add(name);
    secrets.push({ name, secret });
    return `\${input:${name}}`;
  }
  const isSecret = (name: string, text: string): boolean =>
    secretName.test(name) && text.length >= MIN_SECRET_LENGTH && !/\$\{|^(~|\.{0,2})\/|^[a-z]:\\/i.test(text);
  const named = (name: string, text: string): string => (isSecret(name, text) ? keep(name, text) : text);
  const inText = (text: string): string =>
    text
      .replace(/(?<=:\/\/[^/:@\s]{0,200}:)[^/@\s]+(?=@)/, (found) =>
        found.includes('${') ? found : keep('password', found),
      )
      .replace(/(?<=[?&])([\w.-]+)=([^&#\s]+)/g, (_all, name: string, value: string) => `${name}=${named(name, value)}`)
      .replace(tokenShapes, (token) => keep('token', token));
  function inArgument(arg: string, at: number, args: string[]): string {
    const before = args[at - 1] ?? '';
    // As in `--api-key=…`, `TOKEN=…` and `Authorization: …`.
    const [, name, gap, value] = /^([\w.-]+)(=|: ?)(.+)$/.exec(arg) ?? [];
    if (/^--[\w-]+$/.test(before) && !arg.startsWith('-') && isSecret(before, arg)) return keep(before, arg);
    return name && value ? `${name}${gap}${named(name, value)}` : arg;
  }

  const pairs = pairsOf(given).map(({ name, text }) => ({ name, text: named(name, text) }));
  const launch: McpLaunch =
    given.transport === 'http'
      ? { ...given, headers: pairs }
      : { ...given, env: pairs, args: given.args.map(inArgument) };
  return { definition: { ...definition, launch: mapLaunch(launch, inText) }, secrets };
}

export interface Values {
  variables: Record<string, string>;
  secrets: Map<string, string>;
  workspace: string;
  /** Hears of each value that is to be masked from now on. */
  onSecret(value: string): void;
}

/** Once, so a value that itself holds `${…}` stays as it is. */
export function fillIn(
  server: string,
  launch: McpLaunch,
  { variables, secrets, workspace, ...values }: Values,
): McpLaunch {
  const lacks = (what: string, detail: string): never => {
    throw new ForgeError('MCP_SERVER_UNAVAILABLE', `The MCP server "${server}" needs ${what}.`, {
      detail,
      recoverable: true,
    });
  };
  const variable = (name: string): string | undefined => (Object.hasOwn(variables, name) ? variables[name] : undefined);
  function valueOf(whole: string, inner: string): string {
    if (inner === 'workspaceFolder' || inner === 'workspaceRoot') return workspace;
    if (inner === 'pathSeparator' || inner === '/') return process.platform === 'win32' ? '\\' : '/';
    if (inner === 'userHome') return variable('HOME') ?? variable('USERPROFILE') ?? whole;
    if (inner.startsWith('input:')) {
      const name = inner.slice('input:'.length);
      const secret =
        secrets.get(name) ??
        lacks(`the secret ${name}`, `Give it under Extensions, or with "forgepilot mcp secret ${server} ${name}".`);
      // A server that repeats a token leaves the "Bearer" out.
      for (const spelling of [secret, secret.replace(/^\w+ /, '')]) values.onSecret(spelling);
      return secret;
    }
    const [, name, fallback] = /^(?:env:)?(\w+)(?::-(.*))?$/.exec(inner) ?? [];
    if (!name) return whole;
    const value = variable(name) || (fallback ?? variable(name));
    if (value === undefined) return lacks(`the variable ${name}, which is not set`, 'Set it where you run ForgePilot.');
    if (secretName.test(name)) values.onSecret(value);
    return value;
  }
  return mapLaunch(launch, (text) => text.replace(placeholder, valueOf));
}
