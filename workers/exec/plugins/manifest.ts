// plugin.json, and the places in a plugin that it names or that hold its parts by default.
import fs from 'node:fs/promises';
import path from 'node:path';
import { decodeText, refuseOversized } from '@shared/domain/attachment-rules';
import { clipEnd } from '@shared/domain/clip';
import { readJsonTree } from '@shared/domain/json-file';
import { isJsonObject, type JsonObject } from '@shared/domain/json-values';
import { PLUGIN_ROOT } from '@shared/domain/plugin-terms';
import { ForgeError } from '@shared/errors';
import { getNodeValue } from 'jsonc-parser';
import { fieldOf } from '../files/settings';
import type { IndexedFile } from './tree';

export interface PluginFolder {
  root: string;
  index: IndexedFile[];
}

export interface Manifest {
  /** Where it is, or would be. */
  file: string;
  fields: JsonObject;
  name: string;
  version: string | null;
  description: string;
  unsupported: string[];
}

/** The first that exists counts. */
const manifestFiles = ['.claude-plugin/', '', '.codex-plugin/', '.cursor-plugin/'].map((at) => `${at}plugin.json`);
export const defaultPlaces = { skills: 'skills', hooks: 'hooks/hooks.json', mcpservers: '.mcp.json' } as const;
/** What Claude Code and its like would load. */
const unsupportedPlaces = [
  ...['commands/', 'agents/', 'output-styles/', 'workflows/', 'monitors/', 'themes/', 'rules/', 'bin/'],
  ...['.lsp.json', '.app.json', 'settings.json', 'mcp.json', 'hooks.json'],
];
const knownField =
  /^(\$schema|name|display_?name|version|description|author|homepage|repository|license|keywords|category|tags|logo|skills|hooks|mcp_?servers)$/i;
const MAX_JSON_BYTES = 1024 * 1024;
const MAX_NAME_LENGTH = 40;
const MAX_DESCRIPTION_LENGTH = 400;
const MAX_OFFERED_FOLDERS = 8;

/** A file or a folder as the plugin spells it, whatever the letter case. */
export function findPlace({ index }: PluginFolder, wanted: string): string | undefined {
  const fits = (file: string, name: string): boolean => file === name || file.startsWith(`${name}/`);
  const found =
    index.find((file) => fits(file.path, wanted)) ??
    index.find((file) => fits(file.path.toLowerCase(), wanted.toLowerCase()));
  return found?.path.slice(0, wanted.length);
}

export async function readPluginText({ root }: PluginFolder, file: string): Promise<string> {
  const stats = await fs.stat(path.join(root, file));
  if (!stats.isFile()) throw new ForgeError('INVALID_INPUT', `The plugin has no file ${file}.`);
  refuseOversized(file, stats.size, MAX_JSON_BYTES);
  return decodeText(await fs.readFile(path.join(root, file)));
}

export async function readPluginJson(folder: PluginFolder, file: string): Promise<JsonObject> {
  const { tree, fault } = readJsonTree(await readPluginText(folder, file));
  const value: unknown = tree && getNodeValue(tree);
  if (!fault && isJsonObject(value)) return value;
  const cause = fault ? `line ${fault.line} is not JSON (${fault.code})` : 'it is not a JSON object';
  throw new ForgeError('INVALID_INPUT', `${file} cannot be read: ${cause}.`);
}

function resolveNamed(folder: PluginFolder, { file }: Manifest, given: string): string {
  const relative = path.posix.normalize(given.trim().replace(PLUGIN_ROOT, '.').replaceAll('\\', '/'));
  const wanted = relative.replace(/\/$/, '');
  const found = wanted === '.' ? wanted : findPlace(folder, wanted);
  if (found) return found;
  throw new ForgeError('INVALID_INPUT', `${file} names "${clipEnd(given, 200)}", which is not in the plugin's folder.`);
}

/** The default place, and what the manifest adds to it: each a path in the plugin, or a definition written out there. */
export function placesOf(
  folder: PluginFolder,
  manifest: Manifest,
  field: keyof typeof defaultPlaces,
): (string | JsonObject)[] {
  const named = [fieldOf(manifest.fields, field) ?? []].flat().map((given: unknown) => {
    return isJsonObject(given) ? given : resolveNamed(folder, manifest, String(given));
  });
  return [...new Set([findPlace(folder, defaultPlaces[field]) ?? [], named].flat())];
}

function notAPlugin({ index }: PluginFolder): ForgeError {
  const below = index.flatMap((file) => /^(.+?)\/(\.\w+-plugin\/)?plugin\.json$/.exec(file.path)?.[1] ?? []);
  const folders = [...new Set(below)];
  const some = [...folders.slice(0, MAX_OFFERED_FOLDERS), ...(folders.length > MAX_OFFERED_FOLDERS ? ['…'] : [])];
  return new ForgeError('INVALID_INPUT', 'This is not a plugin: it has no plugin.json.', {
    detail:
      folders.length > 0
        ? `Name one of these as the subfolder: ${some.join(', ')}.`
        : 'Give the folder that holds the plugin, or a git URL.',
  });
}

function textIn(fields: JsonObject, name: string): string {
  const value = fieldOf(fields, name);
  return typeof value === 'string' || typeof value === 'number' ? String(value).replace(/\s+/g, ' ').trim() : '';
}

/** It begins the names of the plugin's servers, and is typed on the command line. */
function nameFrom(given: string): string {
  const name = given
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_.-]+/gu, '-')
    .replace(/^[_.-]+|-+$/g, '');
  if (name && name.length <= MAX_NAME_LENGTH) return name;
  throw new ForgeError('INVALID_INPUT', `"${clipEnd(given, 100)}" cannot name a plugin.`, {
    detail: `Give it a "name" of up to ${MAX_NAME_LENGTH} letters, digits and hyphens in plugin.json.`,
  });
}

/** As in Claude Code, a folder with the default layout needs no manifest. */
export async function readManifest(folder: PluginFolder, fallbackName: string): Promise<Manifest> {
  const [file] = manifestFiles.flatMap((wanted) => findPlace(folder, wanted) ?? []);
  const isLaidOut = [...Object.values(defaultPlaces), 'SKILL.md'].some((place) => findPlace(folder, place));
  if (!file && !isLaidOut) throw notAPlugin(folder);
  const fields = file ? await readPluginJson(folder, file) : {};
  const otherFields = Object.keys(fields).filter((field) => !knownField.test(field.trim()));
  return {
    file: file ?? 'plugin.json',
    fields,
    name: nameFrom(textIn(fields, 'name') || fallbackName),
    version: clipEnd(textIn(fields, 'version'), MAX_NAME_LENGTH) || null,
    description: clipEnd(textIn(fields, 'description'), MAX_DESCRIPTION_LENGTH),
    unsupported: [
      ...unsupportedPlaces.filter((place) => findPlace(folder, place.replace(/\/$/, ''))),
      ...otherFields.map((field) => `plugin.json: ${clipEnd(field, MAX_NAME_LENGTH)}`),
    ],
  };
}
