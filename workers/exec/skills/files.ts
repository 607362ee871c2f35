// The files that belong to a skill. What is listed here can be read and is copied for commands, and nothing else is.
import fs from 'node:fs/promises';
import path from 'node:path';
import { clipEnd } from '@shared/domain/clip';
import { pathRules } from '@shared/domain/path-rules';
import { isSensitivePath } from '@shared/domain/sensitive-files';
import type { SkillPage } from '@shared/domain/skill';
import { MAX_SKILL_FILES } from '@shared/domain/skill-terms';
import { ForgeError } from '@shared/errors';
import { textOf } from '@shared/node/text-bytes';
import type { SkillPick, SkillPlaces } from '@shared/workers/exec-skills';
import { isWithin, realPath } from '../sandbox/paths';
import { type Entry, relativePath } from './catalog';
import { isSkillFile } from './find';

export interface SkillFile {
  /** Within the skill, with "/". */
  name: string;
  real: string;
  bytes: number;
}

/** With the list of files, a page stays within the 64 KB of one message. */
const PAGE_BYTES = 48 * 1024;
const MAX_LISTED_FILES = 100;
const MAX_TEXT_MB = 2;

/** Judges real paths. The project's rules hold for whatever lies in the project, by whichever way it is reached. */
function belongsTo(root: string, { project }: SkillPlaces): (real: string, isFolder?: boolean) => boolean {
  const rules = project && pathRules(project.paths);
  return (real, isFolder = false) => {
    if (!isWithin(root, real)) return false;
    const name = relativePath(root, real);
    if (/(^|\/)\.git(\/|$)/i.test(name)) return false;
    if (isFolder) return true;
    if (!rules || !isWithin(project.path, real)) return !(rules?.isSensitive ?? isSensitivePath)(name);
    const inProject = relativePath(project.path, real);
    return rules.isReadable(inProject) && !rules.isSensitive(inProject);
  };
}

/** Nearest first. It stops once it has met more than `MAX_SKILL_FILES` entries, and is then not `whole`. */
export async function listFiles(root: string, places: SkillPlaces): Promise<{ files: SkillFile[]; whole: boolean }> {
  const belongs = belongsTo(root, places);
  const files: SkillFile[] = [];
  const folders = root ? [{ prefix: '', trail: [root] }] : [];
  let met = 0;
  for (const { prefix, trail } of folders) {
    const [folder = root] = trail;
    for (const entry of (await fs.readdir(folder).catch(() => [])).sort()) {
      if (++met > MAX_SKILL_FILES) return { files, whole: false };
      const real = await realPath(path.join(folder, entry));
      const stats = real && (await fs.stat(real).catch(() => null));
      if (!real || !stats || !belongs(real, stats.isDirectory())) continue;
      if (stats.isFile()) files.push({ name: prefix + entry, real, bytes: stats.size });
      else if (stats.isDirectory() && !trail.includes(real))
        folders.push({ prefix: `${prefix}${entry}/`, trail: [real, ...trail] });
    }
  }
  return { files, whole: true };
}

async function readText(entry: Entry, places: SkillPlaces, given: string): Promise<string> {
  // A plugin's skills share files, and name them as "../other/notes.md".
  const belongs = belongsTo(entry.pluginRoot ?? entry.root, places);
  const real = entry.root && (await realPath(path.resolve(entry.root, given.replaceAll('\\', '/'))));
  const stats = real && belongs(real) && (await fs.stat(real));
  // One answer for all, so that it tells nothing of what lies elsewhere.
  if (!real || !stats || !stats.isFile()) {
    throw new ForgeError('INVALID_INPUT', `The skill "${entry.name}" has no file "${given}" that may be read.`, {
      detail: 'Name one of its own files, by its path in the skill.',
    });
  }
  const text = stats.size <= MAX_TEXT_MB * 1024 * 1024 && textOf(await fs.readFile(real));
  if (!text) throw new ForgeError('INVALID_INPUT', `"${given}" is not a text file of up to ${MAX_TEXT_MB} MB.`);
  return text.toString().replace(/\r\n?/g, '\n');
}

function pageOf(text: string, startLine: number): Pick<SkillPage, 'text' | 'next'> {
  const all = text.split('\n');
  if (startLine > all.length) throw new ForgeError('INVALID_INPUT', `The text ends at line ${all.length}.`);
  const lines = all.slice(startLine - 1);
  let bytes = 0;
  const end = lines.findIndex((line) => (bytes += Buffer.byteLength(line) + 1) > PAGE_BYTES);
  if (end === -1) return { text: lines.join('\n'), next: null };
  if (end > 0) return { text: lines.slice(0, end).join('\n'), next: startLine + end };
  return { text: clipEnd(lines[0] ?? '', PAGE_BYTES / 3), next: lines.length > 1 ? startLine + 1 : null };
}

export async function readPage(entry: Entry, places: SkillPlaces, pick: SkillPick): Promise<SkillPage> {
  const { path: file, startLine = 1 } = pick;
  if (file && !isSkillFile(file))
    return { ...pageOf(await readText(entry, places, file), startLine), files: [], fileCount: 0 };
  const { files } = startLine === 1 ? await listFiles(entry.root, places) : { files: [] };
  const names = files
    .map(({ name }) => name)
    .filter((name) => !isSkillFile(name) && !/(^|\/)(node_modules|__pycache__|\.venv)\//.test(name));
  return { ...pageOf(entry.body, startLine), files: names.slice(0, MAX_LISTED_FILES), fileCount: names.length };
}
