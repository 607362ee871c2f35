import { hash } from 'node:crypto';
import path from 'node:path';
import type { McpDefinition, McpSandbox } from '@shared/domain/mcp';
import { ForgeError } from '@shared/errors';
import { tenantFolder } from '@shared/node/tenant-folders';
import { readValue, writeUnlessEmpty } from '../store/saved-values';
import type { Tables } from '../store/store';
import { type Switches, withChanges } from './switches';

const ROW_NAME = 'mcpServers';
export const MAX_SERVERS = 100;

export interface SavedServer {
  /** It outlasts a change of name. */
  id: string;
  name: string;
  definition: McpDefinition;
  /** Set for one that was accepted from a repository, which only that project has. */
  origin: { projectId: string; file: string } | null;
  /** Set for one that came with a plugin, and kept in step with that plugin's switches. */
  plugin?: { id: string; name: string; enabled: boolean; offIn: string[] };
  /** Where in the keychain each `${input:NAME}` is. */
  secrets: { name: string; account: string }[];
  /** Where in the keychain the pieces of its sign-in are. */
  grant?: string[];
  /** Set for a local server that is confined. It is the user's choice, so no import or update changes it. */
  sandbox?: McpSandbox;
  switches: Switches[];
}

export function readServers(tables: Tables): Promise<SavedServer[]> {
  return readValue(tables, ROW_NAME, []);
}

export async function writeServers(tables: Tables, servers: SavedServer[]): Promise<void> {
  if (servers.length > MAX_SERVERS) {
    throw new ForgeError('INVALID_INPUT', `At most ${MAX_SERVERS} MCP servers can be saved.`, {
      detail: 'Remove one first.',
    });
  }
  await writeUnlessEmpty(tables, ROW_NAME, servers);
}

export const isSameName = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

/** By name. One that a project has accepted takes the place of the user's own of that name. */
export function serversOf(all: SavedServer[], projectId: string | undefined): SavedServer[] {
  const live = all.filter(({ plugin }) => !plugin || (plugin.enabled && !plugin.offIn.includes(projectId ?? '')));
  const accepted = live.filter(({ origin }) => origin && origin.projectId === projectId);
  const own = live.filter(({ origin, name }) => !origin && !accepted.some((other) => isSameName(other.name, name)));
  return [...own, ...accepted].sort((one, other) => one.name.localeCompare(other.name, 'en'));
}

export function findServer(all: SavedServer[], name: string, projectId: string | undefined): SavedServer {
  const servers = serversOf(all, projectId);
  const found = servers.find((server) => isSameName(server.name, name));
  if (found) return found;
  const names = servers.map((server) => server.name).join(', ');
  throw new ForgeError('INVALID_INPUT', `There is no MCP server "${name}".`, {
    detail: names ? `Choose from: ${names}.` : 'Add one with "forgepilot mcp add", or import some.',
  });
}

export const digestOf = (value: unknown): string => hash('sha256', JSON.stringify(value)).slice(0, 32);

/** What consent to a tool is tied to, besides the tool. What was allowed in a sandbox is not allowed outside it. */
export function launchDigestOf({ definition: { launch }, sandbox }: SavedServer): string {
  return digestOf(sandbox ? [launch, sandbox] : launch);
}

/** It holds what the server last listed, and `work`, where it runs outside a task. */
export function folderOf(dataFolder: string, tenant: string, { id }: Pick<SavedServer, 'id'>): string {
  return path.join(tenantFolder(dataFolder, 'mcp', tenant), id);
}

/** For a project's exported configuration: the names of the user's servers that are switched off for it alone. */
export async function serversOffIn(tables: Tables, projectId: string): Promise<string[]> {
  const isOff = ({ switches }: SavedServer): boolean =>
    switches.some((layer) => layer.projectId === projectId && layer.enabled === false);
  return (await readServers(tables)).filter((server) => !server.origin && isOff(server)).map(({ name }) => name);
}

/** A configuration may come from a repository, so it only ever switches off. Unknown names are passed over. */
export async function switchOffIn(tables: Tables, projectId: string, names: string[]): Promise<void> {
  const all = await readServers(tables);
  for (const server of serversOf(all, projectId)) {
    if (names.some((name) => isSameName(name, server.name)))
      server.switches = withChanges(server.switches, projectId, [], { enabled: false });
  }
  await writeServers(tables, all);
}

export async function forgetSwitchesOf(tables: Tables, projectId: string): Promise<void> {
  const all = await readServers(tables);
  for (const server of all) server.switches = server.switches.filter((layer) => layer.projectId !== projectId);
  await writeServers(tables, all);
}
