import fs from 'node:fs/promises';
import path from 'node:path';
import { ForgeError, hasCode, toErrorData } from '@shared/errors';
import { textOf } from '@shared/node/text-bytes';
import { isWithin, realPath } from '../sandbox/paths';
import { type ParsedSkill, parseSkill } from './parse';

export interface FoundSkill extends ParsedSkill {
  /** Where it was found. */
  folder: string;
  /** The real path of the folder that holds its files. */
  root: string;
  /** Why it cannot be loaded. Its name is then its folder's. */
  problem: string | null;
}

export interface Bounds {
  /** A real path that no link may lead out of. */
  within?: string;
  /** Is given the real path of each SKILL.md before it is read, and throws to refuse it. */
  admit?(file: string): void;
  /** Stands for the folder's name, where that says nothing. */
  name?: string;
}

/** People sort skills into folders, such as `skills/writing/blog/SKILL.md`. */
const MAX_DEPTH = 3;
/** For one place. It ends the search of a folder that is linked to something huge. */
const MAX_FOLDERS = 1000;
/** Over three times the longest public one that was tried. */
const MAX_SKILL_FILE_KB = 256;

export const isSkillFile = (name: string): boolean => name.toLowerCase() === 'skill.md';

export function brokenSkill(folder: string, problem: string, name = path.basename(folder)): FoundSkill {
  return { name, description: '', body: '', onRequest: false, warnings: [], folder, root: folder, problem };
}

function requireInside(within: string | undefined, real: string): void {
  if (within === undefined || isWithin(within, real)) return;
  throw new ForgeError('SYMLINK_ESCAPE_DETECTED', 'It is a link to somewhere outside, which is not followed.');
}

async function readSkill(folder: string, fileName: string, bounds: Bounds): Promise<FoundSkill> {
  const file = await fs.realpath(path.join(folder, fileName));
  // Tools that manage dotfiles link each file, and the skill is then where its SKILL.md really is.
  const root = isSkillFile(path.basename(file)) ? path.dirname(file) : await fs.realpath(folder);
  requireInside(root, file);
  requireInside(bounds.within, root);
  bounds.admit?.(file);
  const stats = await fs.stat(file);
  if (stats.size > MAX_SKILL_FILE_KB * 1024)
    throw new ForgeError('INVALID_INPUT', `Its SKILL.md is larger than ${MAX_SKILL_FILE_KB} KB.`);
  const text = stats.isFile() && textOf(await fs.readFile(file));
  if (!text) throw new ForgeError('INVALID_INPUT', 'Its SKILL.md is not a text file.');
  return { ...parseSkill(text.toString(), bounds.name ?? path.basename(folder)), folder, root, problem: null };
}

/** The skills below a folder, or the one that it is. A missing folder has none, and a broken skill hides no other. */
export async function readSkillsUnder(top: string, bounds: Bounds = {}): Promise<FoundSkill[]> {
  const found: FoundSkill[] = [];
  const seen = new Set<string>();

  async function search(folder: string, depth: number): Promise<void> {
    const real = await realPath(folder);
    if (real === null) {
      if (depth > 0) found.push(brokenSkill(folder, 'It is a link to something that does not exist.'));
      return;
    }
    if (seen.has(real)) return;
    seen.add(real);
    try {
      requireInside(bounds.within, real);
      const entries = (await fs.readdir(real, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1));
      const skillFile = entries.find(({ name }) => isSkillFile(name));
      if (skillFile) return void found.push(await readSkill(folder, skillFile.name, bounds));
      for (const entry of depth < MAX_DEPTH ? entries : []) {
        if (entry.isFile() || entry.name.startsWith('.') || entry.name === 'node_modules') continue;
        if (seen.size >= MAX_FOLDERS) return;
        await search(path.join(folder, entry.name), depth + 1);
      }
    } catch (error) {
      if (!hasCode(error, 'ENOTDIR')) found.push(brokenSkill(folder, toErrorData(error).message, bounds.name));
    }
  }

  await search(top, 0);
  if (seen.size >= MAX_FOLDERS) found.push(brokenSkill(top, `Only its first ${MAX_FOLDERS} folders were searched.`));
  return found;
}
