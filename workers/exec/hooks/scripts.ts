// A hook's scripts are always those in the user's own folder. What a task does to its copies changes nothing.
import { createHash, hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { HOME_FOLDER, PLUGIN_FOLDER, PROJECT_FOLDER } from '@shared/domain/hook-rules';
import { findScriptWords, isProjectWord, scriptName } from '@shared/domain/hook-scripts';
import { ForgeError } from '@shared/errors';
import type { HookScripts } from '@shared/workers/exec-hooks';

/** They are read before each run. */
const MAX_SCRIPTS = 500;

export interface Folders {
  project: string;
  home: string;
  plugin: string;
}

export function fillFolders(word: string, { project, home, plugin }: Folders): string {
  const known: Record<string, string> = { [PROJECT_FOLDER]: project, [HOME_FOLDER]: home, [PLUGIN_FOLDER]: plugin };
  return word.replace(/\$\{\w+\}/g, (name) => known[name] ?? name);
}

/** The absolute path of each script, by its position among the words. */
export function locateScripts(words: string[], folders: Folders): Map<number, string> {
  const locate = (at: number): string => path.resolve(folders.project, fillFolders(words[at] ?? '', folders));
  return new Map(findScriptWords(words).map((at) => [at, locate(at)]));
}

/** Scripts in a folder called `hooks` tend to load their neighbours. */
export function hooksFolderOf(script: string, above = ''): string | undefined {
  const folder = /^.*[/\\]\.?hooks(?=[/\\])/.exec(script)?.[0];
  return folder && folder.length > above.length ? folder : undefined;
}

async function addScriptsBelow(folder: string, found: Set<string>): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    const file = path.join(folder, entry.name);
    if (!entry.isDirectory()) {
      if (scriptName.test(entry.name)) found.add(file);
    } else if (!/^(\.?venv|\.git|node_modules)$/.test(entry.name)) await addScriptsBelow(file, found);
    if (found.size > MAX_SCRIPTS)
      throw new ForgeError('INVALID_INPUT', `A folder of hooks holds at most ${MAX_SCRIPTS} scripts.`);
  }
}

async function digestFile(file: string): Promise<string> {
  // Opening a FIFO would wait for ever.
  if (!(await stat(file).catch(() => null))?.isFile()) return 'none';
  const digest = createHash('sha256');
  for await (const chunk of createReadStream(file)) digest.update(chunk as Buffer);
  return digest.digest('hex');
}

export async function digestScripts(projectPath: string, words: string[]): Promise<HookScripts> {
  const found = new Set<string>();
  for (const [at, script] of locateScripts(words, { project: projectPath, home: '/', plugin: '/' })) {
    if (!isProjectWord(words[at] ?? '') && !script.startsWith(projectPath + path.sep)) continue;
    found.add(script);
    const folder = hooksFolderOf(script, projectPath);
    if (folder) await addScriptsBelow(folder, found);
  }
  const files = [...found].map((file) => path.relative(projectPath, file).replaceAll(path.sep, '/')).sort();
  const digests: string[] = [];
  for (const file of files) digests.push(await digestFile(path.join(projectPath, file)));
  return { files, digest: hash('sha256', JSON.stringify([files, digests])) };
}
