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
/** What stands under such a name is a secret however short it is. */
const passwordName = /(password|passwd|passphrase|pwd|(^|[-_])pass)$/i;
const keyName = /(key|token|secret|credentials?|auth|authorization|cookie|signature|[-_]pat)([-_]?\d+)?$/i;
const switchValue = /^(|true|false|yes|no|on|off|none|0|1)$/i;
/** In a URL, in a connection string, and in headers that are written out as JSON. */
const embeddedSecrets = [
  ['password', /(?<=:\/\/[^/:@\s]{0,200}:)[^/@\s]+(?=@)/g],
  ['password', /(?<=[; ](?:password|pwd)=)[^;\s]+/gi],
  ['token', /(?<=\bBearer )[\w.~+/=-]{8,}/g],
] as const;
const placeholder = /\$\{([^{}]+)\}/g;

const isSecretName = (name: string): boolean => keyName.test(name) || passwordName.test(name);

function isSecret(name: string, text: string): boolean {
  if (/\$\{|^(~|\.{0,2})\/|^[a-z]:\\/i.test(text)) return false;
  return passwordName.test(name) ? !switchValue.test(text) : keyName.test(name) && text.length >= MIN_SECRET_LENGTH;
}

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
  if (launch.transport === 'http' && launch.oauth?.clientSecret !== undefined && !launch.oauth.clientId)
    refuse('A client secret is given without a client id.', 'Give both, or neither.');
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
export function separateSecrets<Definition extends Pick<McpDefinition, 'launch'>>(
  definition: Definition,
): { definition: Definition; secrets: Secret[] } {
  const given: McpLaunch = definition.launch;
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
  const named = (name: string, text: string): string => (isSecret(name, text) ? keep(name, text) : text);
  const inText = (text: string): string =>
    embeddedSecrets
      .reduce(
        (rest, [name, pattern]) => rest.replace(pattern, (found) => (found.includes('${') ? found : keep(name, found))),
        text,
      )
      .replace(/(?<=[?&])([\w.-]+)=([^&#\s]+)/g, (_all, name: string, value: string) => `${name}=${named(name, value)}`)
      .replace(tokenShapes, (token) => keep('token', token));
  function inArgument(arg: string, at: number, args: string[]): string {
    const before = args[at - 1] ?? '';
    // As in `--api-key=…`, `TOKEN=…` and `Authorization: …`.
    const [, name, gap, value] = /^([\w.-]+)(=|: ?)(.+)$/.exec(arg) ?? [];
    // Such a flag takes no value, so what follows it is something else.
    const isSwitch = /^--(no|ask|prompt)-/.test(before);
    if (/^--[\w-]+$/.test(before) && !isSwitch && !arg.startsWith('-') && isSecret(before, arg))
      return keep(before, arg);
    return name && value ? `${name}${gap}${named(name, value)}` : arg;
  }

  const pairs = pairsOf(given).map(({ name, text }) => ({ name, text: named(name, text) }));
  const oauth = given.transport === 'http' ? given.oauth : undefined;
  const clientSecret = oauth?.clientSecret?.includes('${') === false && keep('client-secret', oauth.clientSecret);
  const launch: McpLaunch =
    given.transport === 'http'
      ? { ...given, headers: pairs, ...(clientSecret && { oauth: { ...oauth, clientSecret } }) }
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
  function mask(secret: string): void {
    // A server that repeats a token leaves the "Bearer" out.
    for (const spelling of [secret, secret.replace(/^\w+ /, '')]) values.onSecret(spelling);
  }
  function valueOf(whole: string, inner: string): string {
    if (inner === 'workspaceFolder' || inner === 'workspaceRoot') return workspace;
    if (inner === 'pathSeparator' || inner === '/') return process.platform === 'win32' ? '\\' : '/';
    if (inner === 'userHome') return variable('HOME') ?? variable('USERPROFILE') ?? whole;
    if (inner.startsWith('input:')) {
      const name = inner.slice('input:'.length);
      const secret =
        secrets.get(name) ??
        lacks(`the secret ${name}`, `Give it under Extensions, or with "forgepilot mcp secret ${server} ${name}".`);
      mask(secret);
      return secret;
    }
    const [, name, fallback] = /^(?:env:)?(\w+)(?::-(.*))?$/.exec(inner) ?? [];
    if (!name) return whole;
    const value = variable(name) || (fallback ?? variable(name));
    if (value === undefined) return lacks(`the variable ${name}, which is not set`, 'Set it where you run ForgePilot.');
    if (isSecretName(name)) mask(value);
    return value;
  }
  const filled = mapLaunch(launch, (text) => text.replace(placeholder, valueOf));
  // A variable of any name may fill a secret's place, or hold a URL with a password.
  for (const { secret } of separateSecrets({ launch: filled }).secrets) mask(secret);
  return filled;
}
