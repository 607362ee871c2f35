// The files in which other tools keep their servers. They are only ever read.
import path from 'node:path';
import { readJsonTree, withoutFence } from '@shared/domain/json-file';
import { isJsonObject } from '@shared/domain/json-values';
import { ForgeError } from '@shared/errors';
import type { Params } from '@shared/rpc/peer';
import type { ExecMcpProtocol, McpEntry } from '@shared/workers/exec-mcp';
import { getNodeValue } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import which from 'which';
import { statOf } from '../files/entry';
import { fieldOf, readSettingsText } from '../files/settings';
import { readEntry } from './entries';

type Request = Params<ExecMcpProtocol, 'mcpReadConfiguration'>;

/** Claude Code keeps its history in the same file. */
const MAX_FILE_BYTES = 20 * 1024 * 1024;
const MAX_ENTRIES = 100;

function broken(name: string, cause: string): ForgeError {
  const detail = 'It should be JSON with "mcpServers" or "servers", or TOML with [mcp_servers.NAME].';
  return new ForgeError('INVALID_INPUT', `${name} cannot be read: ${cause}.`, { detail });
}

function parse(text: string, name: string): unknown {
  if (!text.trim()) throw broken(name, 'it is empty');
  if (/\.toml$/i.test(name) || /^[ \t]*\[mcp_servers[.\]]/m.test(text)) {
    try {
      return parseToml(text.replace(/\r(?!\n)/g, '\n'));
    } catch (error) {
      const cause = (error as Error).message.replace(/^Invalid TOML document: |\n.*/gs, '');
      throw broken(name, `line ${error instanceof TomlError ? error.line : 1} is not TOML (${cause})`);
    }
  }
  const { tree, fault } = readJsonTree(text);
  if (tree && !fault) return getNodeValue(tree);
  throw broken(name, `line ${fault?.line ?? 1} is not JSON (${fault?.code ?? 'no value'})`);
}

/** Where `claude mcp add` puts a server unless it is told otherwise. */
function entriesOfProjects(document: unknown): Omit<McpEntry, 'commandFound'>[] {
  const projects = fieldOf(document, 'projects');
  return Object.entries(isJsonObject(projects) ? projects : {}).flatMap(([onlyIn, project]) => {
    const servers = fieldOf(project, 'mcpservers');
    const entries = Object.entries(isJsonObject(servers) ? servers : {});
    return entries.map(([given, fields]) => ({ ...readEntry(given, fields), disabled: true, onlyIn }));
  });
}

export function readEntries(text: string, name: string): Omit<McpEntry, 'commandFound'>[] {
  const document = parse(withoutFence(text.replace(/^\ufeff/, '')), name);
  // VS Code's settings.json has them one level down.
  const servers = [document, fieldOf(document, 'mcp')]
    .flatMap((holder) => [fieldOf(holder, 'mcpservers'), fieldOf(holder, 'servers')])
    .filter(isJsonObject);
  const ofProjects = entriesOfProjects(document);
  if (servers.length + ofProjects.length === 0) throw broken(name, 'it has no list of servers');
  const entries = servers.flatMap((list) => Object.entries(list));
  if (entries.length > MAX_ENTRIES) throw broken(name, `it has more than ${MAX_ENTRIES} servers`);
  return [...entries.map(([given, fields]) => readEntry(given, fields)), ...ofProjects].slice(0, MAX_ENTRIES);
}

/** Null where that depends on the folder or on a variable. */
async function isCommandFound(
  { definition }: Pick<McpEntry, 'definition'>,
  searchPath: string,
): Promise<boolean | null> {
  if (definition?.launch.transport !== 'stdio') return null;
  const { command } = definition.launch;
  if (command.includes('${') || (/[/\\]/.test(command) && !path.isAbsolute(command))) return null;
  return (await which(command, { path: searchPath, nothrow: true })) !== null;
}

export async function readConfiguration({ source, searchPath }: Request): Promise<McpEntry[] | null> {
  const text = 'text' in source ? source.text : await readSettingsText(source, MAX_FILE_BYTES, broken);
  if (text === null) return null;
  const entries = readEntries(text, 'text' in source ? 'The text' : source.path);
  return Promise.all(
    entries.map(async (entry) => ({ ...entry, commandFound: await isCommandFound(entry, searchPath) })),
  );
}

export async function findConfigurations(env: Record<string, string>): Promise<{ tool: string; path: string }[]> {
  const home = env.HOME ?? env.USERPROFILE;
  if (!home) return [];
  const settings =
    process.platform === 'darwin'
      ? path.join(home, 'Library/Application Support')
      : (env.APPDATA ?? env.XDG_CONFIG_HOME ?? path.join(home, '.config'));
  const known = [
    { tool: 'Claude Code', path: path.join(home, '.claude.json') },
    { tool: 'Claude Desktop', path: path.join(settings, 'Claude/claude_desktop_config.json') },
    { tool: 'Codex', path: path.join(home, '.codex/config.toml') },
    { tool: 'Cursor', path: path.join(home, '.cursor/mcp.json') },
    { tool: 'Gemini CLI', path: path.join(home, '.gemini/settings.json') },
    { tool: 'VS Code', path: path.join(settings, 'Code/User/mcp.json') },
    { tool: 'Windsurf', path: path.join(home, '.codeium/windsurf/mcp_config.json') },
  ];
  const exists = await Promise.all(known.map((file) => statOf(file.path)));
  return known.filter((_file, index) => exists[index]);
}
