// A plugin's servers as they would be saved, and its parts beside those of the installed version.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { describeLaunch, mapLaunch, pairsOf } from '@shared/domain/mcp-launch';
import type { ComparedPart, Plugin, PluginContents, PluginPart } from '@shared/domain/plugin';
import { PLUGIN_ROOT } from '@shared/domain/plugin-terms';
import { hasCode } from '@shared/errors';
import { copyLayout, type StagedPlugin } from '@shared/workers/exec-plugins';
import { examine } from '../mcp/importing';
import type { Draft } from '../mcp/manage';
import { isSameName, type SavedServer } from '../mcp/saved';

export interface ExaminedServer {
  part: PluginPart;
  /** Null where the part has a problem. */
  draft: Draft | null;
}

/** `others` are the saved servers that are not this plugin's. */
export function examineServers(
  { name: plugin, servers }: StagedPlugin,
  projectId: string | null,
  others: SavedServer[],
): ExaminedServer[] {
  const origin = projectId === null ? null : { projectId, file: 'plugin.json' };
  const taken = others.filter((server) => server.origin?.projectId === origin?.projectId).map(({ name }) => name);
  return servers.map(({ digest, ...entry }) => {
    const name = `${plugin}.${entry.name}`;
    const { candidate, draft } = examine({ ...entry, name }, '', origin, []);
    const { definition, commandFound, unknownFields, missingSecrets, disabled } = candidate;
    const isTaken = taken.some((other) => isSameName(other, name));
    const problem = isTaken ? `There is already an MCP server "${name}".` : candidate.problem;
    taken.push(name);
    const launch = definition?.launch;
    const gap = launch?.transport === 'http' ? ': ' : '=';
    const lines = launch ? [describeLaunch(launch), ...pairsOf(launch).map((pair) => pair.name + gap + pair.text)] : [];
    if (launch?.transport === 'stdio' && launch.cwd) lines.push(`cwd: ${launch.cwd}`);
    const warnings = [
      commandFound === false && 'Its command is not installed, or not on the PATH.',
      unknownFields.length > 0 && `These fields are left out: ${unknownFields.join(', ')}.`,
      missingSecrets.length > 0 && `Give it these secrets under MCP servers: ${missingSecrets.join(', ')}.`,
      disabled && 'It starts switched off.',
    ].filter((warning) => warning !== false);
    return { part: { kind: 'server', name, lines, problem, warnings, digest }, draft: problem ? null : draft };
  });
}

/** With the plugin's folder filled in. It is new with each version, so tools that were let run unasked ask again. */
export function placedIn(root: string, draft: Draft): Draft {
  const launch = mapLaunch(draft.definition.launch, (text) => text.replaceAll(PLUGIN_ROOT, () => root));
  if (launch.transport === 'stdio') {
    const name = 'CLAUDE_PLUGIN_ROOT';
    launch.env = [...launch.env.filter((pair) => pair.name !== name), { name, text: root }];
  }
  return { ...draft, definition: { ...draft.definition, launch } };
}

export function countParts(parts: PluginPart[]): Plugin['counts'] {
  const count = (kind: PluginPart['kind']): number =>
    parts.filter((part) => part.kind === kind && !part.problem).length;
  return { skill: count('skill'), hook: count('hook'), server: count('server') };
}

export function compareParts(parts: PluginPart[], former: PluginPart[] | null): ComparedPart[] {
  const unpaired = new Set(former);
  function pair(part: PluginPart, fits: (old: PluginPart) => boolean): PluginPart | undefined {
    const old = [...unpaired].find((one) => one.kind === part.kind && one.name === part.name && fits(one));
    if (old) unpaired.delete(old);
    return old;
  }
  // Hooks can share a name, so those with the same command are paired first.
  const alike = parts.map((part) => pair(part, (old) => String(old.lines) === String(part.lines)));
  const compared = parts.map((part, at): ComparedPart => {
    const old = alike[at] ?? pair(part, () => true);
    if (!old) return { ...part, change: former && 'added', before: [] };
    return { ...part, change: old.digest === part.digest ? null : 'changed', before: alike[at] ? [] : old.lines };
  });
  const removed = [...unpaired].map((part): ComparedPart => ({
    ...part,
    problem: null,
    warnings: [],
    change: 'removed',
    before: [],
  }));
  return [...compared, ...removed];
}

/** Null where the copy has been deleted by hand. */
export async function readContents(copy: string): Promise<PluginContents | null> {
  try {
    return JSON.parse(await readFile(path.join(copy, copyLayout.contents), 'utf8')) as PluginContents;
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return null;
    throw error;
  }
}
