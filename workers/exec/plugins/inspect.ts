// What a copied plugin would add, read with the parsers that later load it.
import { hash } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { clipEnd } from '@shared/domain/clip';
import type { HookDefinition } from '@shared/domain/hooks';
import type { McpLaunch } from '@shared/domain/mcp';
import { mapLaunch } from '@shared/domain/mcp-launch';
import type { PluginPart } from '@shared/domain/plugin';
import { PLUGIN_ROOT } from '@shared/domain/plugin-terms';
import { toErrorData } from '@shared/errors';
import { copyLayout, type StagedPlugin, type StageParams } from '@shared/workers/exec-plugins';
import { fieldOf } from '../files/settings';
import { makePrivateFolder } from '../files/task-folder';
import { parseHooks } from '../hooks/parse';
import { readConfiguration } from '../mcp/configuration';
import { readSkillsUnder } from '../skills/find';
import {
  findPlace,
  type Manifest,
  placesOf,
  type PluginFolder,
  readManifest,
  readPluginJson,
  readPluginText,
} from './manifest';
import type { IndexedFile } from './tree';

type Inspection = Omit<StagedPlugin, 'commit' | 'digest' | 'files' | 'bytes'>;

/** Enough to tell what a skill is for, with room for a plugin of 150 of them. */
const MAX_SKILL_LINE_LENGTH = 160;

const digestOf = (value: unknown): string => hash('sha256', JSON.stringify(value)).slice(0, 16);

/** With the plugin's files that it names, so that a new script under the same command counts as a change. */
function digestWithScripts({ index }: PluginFolder, definition: unknown): string {
  const text = JSON.stringify(definition).replaceAll('\\"', '');
  return digestOf([text, index.filter((file) => text.includes(`/${file.path}`))]);
}

function brokenPart(kind: PluginPart['kind'], name: string, error: unknown): PluginPart {
  const { message } = toErrorData(error);
  return { kind, name, lines: [], problem: message, warnings: [], digest: digestOf(message) };
}

async function readSkills(folder: PluginFolder, places: string[], name: string): Promise<PluginPart[]> {
  const within = await fs.realpath(folder.root);
  const parts = new Map<string, PluginPart>();
  for (const place of places) {
    for (const skill of await readSkillsUnder(path.join(within, place), { within, ...(place === '.' && { name }) })) {
      const own = folder.index.filter((file) => path.join(within, file.path).startsWith(skill.root + path.sep));
      const { description, problem, warnings } = skill;
      const lines = description ? [clipEnd(description, MAX_SKILL_LINE_LENGTH)] : [];
      parts.set(skill.root, { kind: 'skill', name: skill.name, lines, problem, warnings, digest: digestOf(own) });
    }
  }
  return [...parts.values()];
}

function hookPart(folder: PluginFolder, hook: HookDefinition): PluginPart {
  const { event, matcher, paths, condition, command, problem } = hook;
  const blocks = problem !== null && event === 'PreToolUse';
  return {
    kind: 'hook',
    name: [event, matcher, paths, condition].filter(Boolean).join(' '),
    lines: [command],
    problem,
    warnings: blocks ? ['It blocks the calls that it matches until you switch it off under Hooks.'] : [],
    digest: digestWithScripts(folder, hook),
  };
}

async function readHooks(
  copy: string,
  folder: PluginFolder,
  manifest: Manifest,
): Promise<{ parts: PluginPart[]; hookFiles: string[] }> {
  const [parts, hookFiles]: [PluginPart[], string[]] = [[], []];
  for (const [at, place] of placesOf(folder, manifest, 'hooks').entries()) {
    const isFile = typeof place === 'string';
    const name = isFile ? place : manifest.file;
    try {
      const text = isFile
        ? await readPluginText(folder, place)
        : JSON.stringify({ hooks: fieldOf(place, 'hooks') ?? place });
      parts.push(...parseHooks(text, name).map((hook) => hookPart(folder, hook)));
      // Apart from the plugin's own folder, in which its servers may write.
      await fs.writeFile(path.join(await makePrivateFolder(copy, copyLayout.hooks), `${at}.json`), text);
      hookFiles.push(`${copyLayout.hooks}/${at}.json`);
    } catch (error) {
      parts.push(brokenPart('hook', name, error));
    }
  }
  return { parts, hookFiles };
}

/** A server starts in the task's worktree, where "./server.js" would be the project's file and not the previewed one. */
function anchored({ index }: PluginFolder, given: McpLaunch): McpLaunch {
  const launch = mapLaunch(given, (text) =>
    text
      .replace(/\$\{(CLAUDE_|CURSOR_|CODEX_)?PLUGIN_ROOT(:-[^{}]*)?\}/g, () => PLUGIN_ROOT)
      .replaceAll('${CLAUDE_PROJECT_DIR}', () => '${workspaceFolder}'),
  );
  if (launch.transport === 'http') return launch;
  const own = (word: string): string =>
    index.some((file) => `./${file.path}` === word) ? PLUGIN_ROOT + word.slice(1) : word;
  const { command, args, cwd } = launch;
  const isRelative = cwd && !path.isAbsolute(cwd) && !cwd.startsWith('${');
  return {
    ...launch,
    command: own(command),
    args: args.map(own),
    ...(isRelative && { cwd: `${PLUGIN_ROOT}/${cwd}` }),
  };
}

async function readServers(
  folder: PluginFolder,
  manifest: Manifest,
  searchPath: string,
): Promise<{ parts: PluginPart[]; servers: StagedPlugin['servers'] }> {
  const [parts, servers]: [PluginPart[], StagedPlugin['servers']] = [[], []];
  for (const place of placesOf(folder, manifest, 'mcpservers')) {
    try {
      const document = typeof place === 'string' ? await readPluginJson(folder, place) : place;
      // Unlike a repository's, a plugin's file often lists its servers bare.
      const isWrapped = (fieldOf(document, 'mcpservers') ?? fieldOf(document, 'servers')) !== undefined;
      const text = JSON.stringify(isWrapped ? document : { mcpServers: document });
      for (const entry of (await readConfiguration({ source: { text }, searchPath })) ?? []) {
        const definition = entry.definition && {
          ...entry.definition,
          launch: anchored(folder, entry.definition.launch),
        };
        servers.push({ ...entry, definition, digest: digestWithScripts(folder, [definition, entry.problem]) });
      }
    } catch (error) {
      parts.push(brokenPart('server', typeof place === 'string' ? place : manifest.file, error));
    }
  }
  return { parts, servers };
}

export async function inspectPlugin(
  { copy, env, fallbackName }: StageParams,
  index: IndexedFile[],
): Promise<Inspection> {
  const folder = { root: path.join(copy, copyLayout.root), index };
  const manifest = await readManifest(folder, fallbackName);
  const { name, version, description } = manifest;
  const skillPlaces = placesOf(folder, manifest, 'skills').filter((place) => typeof place === 'string');
  if (skillPlaces.length === 0 && findPlace(folder, 'SKILL.md')) skillPlaces.push('.');
  const hooks = await readHooks(copy, folder, manifest);
  const { servers, parts: unread } = await readServers(folder, manifest, env.PATH ?? '');
  const parts = [...(await readSkills(folder, skillPlaces, name)), ...hooks.parts, ...unread];

  const named = [...placesOf(folder, manifest, 'hooks'), ...placesOf(folder, manifest, 'mcpservers')];
  const variables = JSON.stringify([hooks.parts, servers]).match(/\$\{(CLAUDE_PLUGIN_DATA|user_config\.\w+)\}/g) ?? [];
  const unsupported = [...manifest.unsupported.filter((place) => !named.includes(place)), ...new Set(variables)];
  const skillFolders = skillPlaces.map((place) => path.posix.join(copyLayout.root, place));
  return { name, version, description, parts, servers, unsupported, skillFolders, hookFiles: hooks.hookFiles };
}
