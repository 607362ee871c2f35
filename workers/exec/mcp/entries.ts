// One server, as Claude, Cursor, VS Code, Codex, Gemini or Windsurf write it.
import { parseCommandLine } from '@shared/domain/command-line';
import { isJsonObject } from '@shared/domain/json-values';
import type { McpLaunch, McpOAuth } from '@shared/domain/mcp';
import { oauthOf } from '@shared/domain/mcp-launch';
import { DEFAULT_MCP_TIMEOUT_SECONDS, MAX_MCP_TIMEOUT_SECONDS, MAX_PORT } from '@shared/domain/mcp-terms';
import type { McpEntry } from '@shared/workers/exec-mcp';
import { fieldOf, plainName } from '../files/settings';

type Read = (field: string) => unknown;
type Pairs = { name: string; text: string }[];

const MAX_UNKNOWN_FIELDS = 20;

function textOf(value: unknown, what: string): string {
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') return String(value);
  throw new Error(`${what} must be a text.`);
}

function listOf(value: unknown = [], what: string): string[] {
  if (!Array.isArray(value)) throw new Error(`"${what}" must be a list.`);
  return value.map((item) => textOf(item, `Each of "${what}"`));
}

function pairsIn(value: unknown = {}, what: string): Pairs {
  if (!isJsonObject(value)) throw new Error(`"${what}" must be an object of names and values.`);
  return Object.entries(value)
    .filter(([, text]) => text !== null)
    .map(([name, text]) => ({ name: name.trim(), text: textOf(text, `"${name}" in "${what}"`) }));
}

function localLaunch(read: Read): McpLaunch {
  const [line, args] = [textOf(read('command'), '"command"').trim(), listOf(read('args'), 'args')];
  // Cursor takes a whole line here. A path with a space in it is still one program.
  const isLine = args.length === 0 && /^[\w.-]+ [^$\\]+$/.test(line);
  const { program: command, args: rest } = isLine ? parseCommandLine(line) : { program: line, args };
  const passed = listOf(read('envvars'), 'env_vars').map((name) => ({ name, text: `\${${name}:-}` }));
  const cwd = textOf(read('cwd') ?? '', '"cwd"').trim();
  return {
    transport: 'stdio',
    command,
    args: rest,
    env: [...passed, ...pairsIn(read('env'), 'env')],
    ...(cwd && { cwd }),
  };
}

const oauthFields = ['clientid', 'clientsecret', 'scopes', 'scope', 'callbackport'];
/** Cursor's is the second. */
const oauthHolders = ['oauth', 'auth'];

function oauthIn(read: Read): McpOAuth | undefined {
  const holder = oauthHolders.map(read).find(isJsonObject);
  const [clientId, clientSecret, scopes, scope, port] = oauthFields.map((name) => fieldOf(holder, name));
  const callbackPort = Number(port ?? 0);
  if (!Number.isInteger(callbackPort) || callbackPort < 0 || callbackPort > MAX_PORT)
    throw new Error('"callbackPort" must be a port number.');
  return oauthOf({
    clientId: textOf(clientId ?? '', '"clientId"').trim(),
    clientSecret: textOf(clientSecret ?? '', '"clientSecret"').trim(),
    scope: listOf([scopes ?? scope ?? read('scopes') ?? []].flat(), 'scopes').join(' '),
    callbackPort,
  });
}

function unknownFieldsOf(fields: unknown, known: Set<string>): string[] {
  return Object.entries(Object(fields) as Record<string, unknown>).flatMap(([field, value]) => {
    if (!known.has(plainName(field))) return field;
    const inner = oauthHolders.includes(plainName(field)) && isJsonObject(value) ? Object.keys(value) : [];
    return inner.filter((name) => !oauthFields.includes(plainName(name))).map((name) => `${field}.${name}`);
  });
}

function remoteLaunch(read: Read, url: unknown): McpLaunch {
  const bearer = textOf(read('bearertokenenvvar') ?? '', '"bearer_token_env_var"');
  const headers = [
    ...pairsIn(read('headers'), 'headers'),
    ...pairsIn(read('httpheaders'), 'http_headers'),
    ...pairsIn(read('envhttpheaders'), 'env_http_headers').map(({ name, text }) => ({ name, text: `\${${text}}` })),
    ...(bearer ? [{ name: 'Authorization', text: `Bearer \${${bearer}}` }] : []),
  ];
  const oauth = oauthIn(read);
  return { transport: 'http', url: textOf(url, '"url"').trim(), headers, ...(oauth && { oauth }) };
}

function launchOf(read: Read, type: string, url: unknown): McpLaunch {
  if (type === 'sse')
    throw new Error('It uses the old HTTP+SSE transport. Most such servers also have a Streamable HTTP address.');
  if (!['', 'stdio', 'http', 'streamablehttp'].includes(type)) throw new Error(`The type "${type}" is not known.`);
  if (type === 'stdio' || (!type && url === undefined)) {
    if (read('command') === undefined) throw new Error('It has neither "command" nor "url".');
    return localLaunch(read);
  }
  if (url === undefined) throw new Error('It has no "url".');
  return remoteLaunch(read, url);
}

export function readEntry(given: string, fields: unknown): Omit<McpEntry, 'commandFound'> {
  const known = new Set<string>();
  const read: Read = (field) => (known.add(field), fieldOf(fields, field));
  const word = (field: string): string => {
    const value = read(field);
    return typeof value === 'string' || typeof value === 'boolean' ? plainName(String(value)) : '';
  };
  const name = given
    .normalize()
    .replace(/[^\p{L}\p{N}_.-]+/gu, '-')
    .replace(/^[_.-]+|-+$/g, '');
  const type = word('type') || word('transport');
  const url = read('url') ?? read('httpurl') ?? read('serverurl');
  const disabled = [word('disabled') === 'true', word('enabled') === 'false'].includes(true);
  const seconds = Math.ceil(Number(read('tooltimeoutsec')));
  const timeoutSeconds = seconds > 0 ? Math.min(seconds, MAX_MCP_TIMEOUT_SECONDS) : DEFAULT_MCP_TIMEOUT_SECONDS;
  try {
    const launch = launchOf(read, type, url);
    // Only the entry is refused, since the other bytes may lie in a comment or in another tool's history.
    if (JSON.stringify(launch).includes('\ufffd')) throw new Error('Some of its text is not saved as UTF-8.');
    const unknownFields = unknownFieldsOf(fields, known).slice(0, MAX_UNKNOWN_FIELDS);
    const definition = { launch, autoStart: true, timeoutSeconds };
    return { name, transport: launch.transport, definition, problem: null, disabled, unknownFields };
  } catch (error) {
    const [transport, problem] = [url === undefined ? 'stdio' : 'http', (error as Error).message] as const;
    return { name, transport, definition: null, problem, disabled, unknownFields: [] };
  }
}
