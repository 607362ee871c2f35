// Every skill that the places hold, and which of them wins each name.
import { hash } from 'node:crypto';
import path from 'node:path';
import { pathRules } from '@shared/domain/path-rules';
import type { Skill } from '@shared/domain/skill';
import { isSameSkillName } from '@shared/domain/skill-terms';
import { ForgeError } from '@shared/errors';
import type { InstalledSkill, SkillPlaces } from '@shared/workers/exec-skills';
import { isWithin, realPath } from '../sandbox/paths';
import { bundledSkills } from './bundled';
import { brokenSkill, type FoundSkill, readSkillsUnder } from './find';

export interface Entry extends Skill, Pick<FoundSkill, 'body' | 'root'> {
  /** The real path of the plugin that it belongs to. */
  pluginRoot?: string;
}

type Candidate = FoundSkill & Pick<Entry, 'source' | 'origin' | 'pluginRoot'> & Partial<Pick<Entry, 'installation'>>;

/** The shared convention, and then Claude Code's, Codex's, Cursor's and VS Code's own. */
const inProject = ['.agents', '.claude', '.codex', '.cursor', '.github'];
const inHome = ['.agents', '.claude', '.codex', '.cursor', '.copilot'];
/** Enough of the names for a model, or a person, who has mistyped one. */
const MAX_SUGGESTIONS = 60;

export const relativePath = (from: string, to: string): string => path.relative(from, to).replaceAll(path.sep, '/');

/** The project, and the folders above it up to its repository's root. */
async function levelsOf(project: string): Promise<string[]> {
  const levels: string[] = [];
  for (let folder = project; !levels.includes(folder); folder = path.dirname(folder)) {
    levels.push(folder);
    if (await realPath(path.join(folder, '.git'))) return levels;
  }
  return [project];
}

async function projectSkills({ project }: SkillPlaces): Promise<Candidate[]> {
  if (!project) return [];
  const levels = await levelsOf(project.path);
  const { isReadable } = pathRules(project.paths);
  const admit = (file: string): void => {
    // One above the project would have all of the repository among its files.
    const holdsProject = path.dirname(file) !== project.path && isWithin(path.dirname(file), project.path);
    if (holdsProject || (isWithin(project.path, file) && !isReadable(relativePath(project.path, file))))
      throw new ForgeError('TOOL_NOT_ALLOWED', "The project's access rules keep it from tasks.");
  };
  const folders = levels.flatMap((level) => inProject.map((name) => path.join(level, name, 'skills')));
  const found = await Promise.all(folders.map((folder) => readSkillsUnder(folder, { within: levels.at(-1), admit })));
  return found
    .flat()
    .map((skill) => ({ ...skill, source: 'project', origin: relativePath(project.path, skill.folder) }));
}

async function installedSkill(top: string, { name, copyId, index, digest, time }: InstalledSkill): Promise<Candidate> {
  const folder = path.join(top, copyId);
  const [found = brokenSkill(folder, 'Its files are gone.')] = await readSkillsUnder(folder, { name });
  return { ...found, name, source: 'installed', origin: index, installation: { digest, time } };
}

async function userSkills({ home }: SkillPlaces): Promise<Candidate[]> {
  if (!home) return [];
  const found = await Promise.all(inHome.map((name) => readSkillsUnder(path.join(home, name, 'skills'))));
  return found.flat().map((skill) => ({ ...skill, source: 'user', origin: `~/${relativePath(home, skill.folder)}` }));
}

async function pluginSkills({ name, folder, skillFolders }: SkillPlaces['plugins'][number]): Promise<Candidate[]> {
  const pluginRoot = (await realPath(folder)) ?? folder;
  const found = await Promise.all(
    skillFolders.map((top) => readSkillsUnder(top, { within: pluginRoot, ...(top === folder && { name }) })),
  );
  return found.flat().map((skill) => ({ ...skill, source: 'plugin', origin: name, pluginRoot }));
}

const isOff = ({ switches }: SkillPlaces, name: string): boolean =>
  switches.find((one) => isSameSkillName(one.name, name))?.enabled === false;

/** In the order of precedence. A broken skill takes no name, and one that two links lead to is listed once. */
export async function readCatalog(places: SkillPlaces): Promise<Entry[]> {
  const candidates = await Promise.all([
    projectSkills(places),
    Promise.all(places.installed.skills.map((skill) => installedSkill(places.installed.folder, skill))),
    userSkills(places),
    ...places.plugins.map(pluginSkills),
    bundledSkills.map((skill): Candidate => ({ ...skill, source: 'bundled', origin: '' })),
  ]);
  const entries = new Map<string, Entry>();
  const winners = new Map<string, Entry>();
  for (const { folder: _folder, installation = null, ...skill } of candidates.flat()) {
    const id = `#${hash('sha256', skill.root || skill.name).slice(0, 12)}`;
    if (entries.has(id)) continue;
    const entry: Entry = { ...skill, id, installation, state: 'broken' };
    entries.set(id, entry);
    if (skill.problem) continue;
    const winner = winners.get(skill.name.toLowerCase());
    if (winner) {
      entry.state = 'shadowed';
      entry.problem = `The skill of this name from ${winner.origin} comes first.`;
    } else {
      entry.state = isOff(places, skill.name) ? 'off' : 'ready';
      winners.set(skill.name.toLowerCase(), entry);
    }
  }
  return [...entries.values()];
}

export const isAdvertised = ({ state, onRequest }: Entry): boolean => state === 'ready' && !onRequest;

/** Takes an id, a name, or `plugin:name`, by which a plugin's skills refer to each other. */
export function findEntry(entries: Entry[], given: string): Entry {
  const name = given.trim().replace(/^[/$]/, '');
  const namesakes = entries.filter((entry) => isSameSkillName(entry.name, name));
  const found =
    entries.find(({ id }) => id === name) ??
    namesakes.find(({ state }) => state !== 'broken') ??
    entries.find((entry) => entry.source === 'plugin' && isSameSkillName(`${entry.origin}:${entry.name}`, name)) ??
    namesakes[0];
  if (found) return found;
  const names = entries.filter(isAdvertised).map((entry) => entry.name);
  throw new ForgeError('INVALID_INPUT', `There is no skill "${name}".`, {
    detail: names.length > 0 ? `Choose from: ${names.slice(0, MAX_SUGGESTIONS).join(', ')}.` : '',
  });
}

export function requireUnbroken({ name, state, problem }: Entry): void {
  if (state === 'broken')
    throw new ForgeError('INVALID_INPUT', `The skill "${name}" is broken.`, { detail: problem ?? '' });
}

export function requireLoadable(places: SkillPlaces, entry: Entry): void {
  requireUnbroken(entry);
  if (isOff(places, entry.name))
    throw new ForgeError('TOOL_NOT_ALLOWED', `The user has switched the skill "${entry.name}" off.`);
}
