// A server's definition as the fields of a form, and back.
import { formatCommand, parseCommandLine } from '@shared/domain/command-line';
import type { McpDefinition, McpLaunch, McpOAuth, McpServer } from '@shared/domain/mcp';
import { oauthOf, pairsOf } from '@shared/domain/mcp-launch';
import { DEFAULT_MCP_TIMEOUT_SECONDS } from '@shared/domain/mcp-terms';
import { ForgeError } from '@shared/errors';
import { t } from '../../locales';

export interface ServerForm {
  name: string;
  transport: McpLaunch['transport'];
  command: string;
  cwd: string;
  env: string;
  url: string;
  headers: string;
  oauth: McpOAuth;
  timeoutSeconds: number;
  autoStart: boolean;
}

export const pairForms = { env: 'NAME=value', headers: 'Name: value' } as const;

/** Private characters, which the splitting of a command line takes for letters. */
const [DOLLAR, BACKSLASH] = ['\ue000', '\ue001'];

export function formOf(server: McpServer | null): ServerForm {
  const { launch, autoStart = true, timeoutSeconds = DEFAULT_MCP_TIMEOUT_SECONDS } = server?.definition ?? {};
  const lines = (gap: string): string =>
    (launch ? pairsOf(launch) : []).map(({ name, text }) => `${name}${gap}${text}`).join('\n');
  const local = launch?.transport === 'stdio' ? launch : undefined;
  const remote = launch?.transport === 'http' ? launch : undefined;
  return {
    name: server?.name ?? '',
    transport: launch?.transport ?? 'stdio',
    command: local ? formatCommand({ program: local.command, args: local.args }) : '',
    cwd: local?.cwd ?? '',
    env: local ? lines('=') : '',
    url: remote?.url ?? '',
    headers: remote ? lines(': ') : '',
    oauth: { ...remote?.oauth },
    timeoutSeconds,
    autoStart,
  };
}

/** `${…}` is for the start to fill in, and a backslash is part of a Windows path. */
function splitCommand(line: string): { command: string; args: string[] } {
  const restored = (word: string): string => word.replaceAll(DOLLAR, '$').replaceAll(BACKSLASH, '\\');
  try {
    const { program, args } = parseCommandLine(line.replaceAll('${', `${DOLLAR}{`).replaceAll('\\', BACKSLASH));
    return { command: restored(program), args: args.map(restored) };
  } catch (error) {
    throw error instanceof ForgeError
      ? new ForgeError(error.code, restored(error.message), { detail: error.detail })
      : error;
  }
}

function readPairs(text: string, kind: keyof typeof pairForms): { name: string; text: string }[] {
  return text.split(/\r?\n/).flatMap((line, index) => {
    if (!line.trim()) return [];
    const at = line.indexOf(kind === 'env' ? '=' : ':');
    if (at < 1)
      throw new ForgeError('INVALID_INPUT', t('mcp.form.badPair', { line: index + 1, form: pairForms[kind] }));
    // As they are copied out of a shell's profile or a .env file.
    const name = line
      .slice(0, at)
      .trim()
      .replace(/^export\s+/, '');
    return {
      name,
      text: line
        .slice(at + 1)
        .trim()
        .replace(/^(["'])(.*)\1$/, '$2'),
    };
  });
}

/** A field that was left alone keeps its exact value, also one that a line cannot hold. */
export function definitionOf(form: ServerForm, server: McpServer | null): McpDefinition {
  const { autoStart, timeoutSeconds } = form;
  const [former, shown] = [server?.definition.launch, formOf(server)];
  const pairs = (kind: keyof typeof pairForms): ReturnType<typeof readPairs> =>
    former?.transport === form.transport && form[kind] === shown[kind] ? pairsOf(former) : readPairs(form[kind], kind);
  if (form.transport === 'http')
    return {
      launch: { transport: 'http', url: form.url.trim(), headers: pairs('headers'), oauth: oauthOf(form.oauth) },
      autoStart,
      timeoutSeconds,
    };
  const { command, args } =
    former?.transport === 'stdio' && form.command === shown.command ? former : splitCommand(form.command);
  const cwd = form.cwd.trim();
  return {
    launch: { transport: 'stdio', command, args, env: pairs('env'), ...(cwd && { cwd }) },
    autoStart,
    timeoutSeconds,
  };
}

export function typedSecrets(names: string[], typed: Map<string, string>): { name: string; secret: string }[] {
  return names.map((name) => ({ name, secret: typed.get(name)?.trim() ?? '' })).filter(({ secret }) => secret);
}
