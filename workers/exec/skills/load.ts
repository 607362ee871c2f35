// What `load_skill` does.
import fs from 'node:fs/promises';
import path from 'node:path';
import { isSkillName, MAX_SKILL_FILES, MAX_SKILL_MB } from '@shared/domain/skill-terms';
import type { ExecScope } from '@shared/workers/exec';
import type { SkillPick, SkillPlaces } from '@shared/workers/exec-skills';
import { makePrivateFolder, withScratchFolder } from '../files/task-folder';
import { isWithin, realPath } from '../sandbox/paths';
import { type Entry, findEntry, readCatalog, relativePath, requireLoadable } from './catalog';
import { skillCopiesOf } from './copies';
import { listFiles, readPage } from './files';

/** Where commands find the skill, and the plugin around it. */
interface Location {
  skill: string;
  plugin: string;
}

async function copyForCommands(entry: Entry, places: SkillPlaces, scope: ExecScope): Promise<Location | null> {
  const top = entry.pluginRoot ?? entry.root;
  const { files, whole } = await listFiles(top, places);
  if (!whole || files.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_SKILL_MB * 1024 * 1024) return null;
  const label = entry.pluginRoot ? `plugin.${entry.origin}` : entry.name;
  // The same in every role, so that a plan can name a script's command.
  // Two skills never share one, or loading the second would change what an approved command runs.
  const isItsOwn = entry.pluginRoot ?? (isSkillName(label) && entry.state !== 'shadowed');
  const name = isItsOwn && /^[\w.-]+$/.test(label) ? label : `_${entry.id.slice(1)}`;
  const copy = path.join(await fs.realpath(await makePrivateFolder(skillCopiesOf(scope))), name);
  await withScratchFolder(scope, async (scratch) => {
    const fresh = path.join(scratch, name);
    for (const file of files) {
      const target = path.join(fresh, file.name);
      await fs.mkdir(path.dirname(target), { recursive: true });
      await fs.copyFile(file.real, target, fs.constants.COPYFILE_FICLONE);
    }
    await fs.rm(copy, { recursive: true, force: true });
    await fs.rename(fresh, copy);
  });
  return { skill: path.join(copy, path.relative(top, entry.root)), plugin: copy };
}

/** A project's skill runs from the task's own files where they have it, since its scripts may use the project's. */
async function locate(entry: Entry, places: SkillPlaces, scope: ExecScope): Promise<Location | null> {
  if (entry.source === 'project' && isWithin(scope.projectPath, entry.root)) {
    const skill = relativePath(scope.projectPath, entry.root) || '.';
    if (await realPath(path.join(scope.worktree?.root ?? scope.projectPath, skill))) return { skill, plugin: skill };
  }
  return copyForCommands(entry, places, scope);
}

const PLACE_VARIABLE = /\$\{CLAUDE_(SKILL_DIR|PLUGIN_ROOT)\}|\{baseDir\}/g;

export async function loadSkill(places: SkillPlaces, scope: ExecScope, pick: SkillPick): Promise<string> {
  const entry = findEntry(await readCatalog(places), pick.name);
  requireLoadable(places, entry);
  const { text, next, files, fileCount } = await readPage(entry, places, pick);
  const needsPlace = entry.root !== '' && (fileCount > 0 || text.search(PLACE_VARIABLE) !== -1);
  const location = needsPlace ? await locate(entry, places, scope) : null;
  const filled = text.replace(PLACE_VARIABLE, (variable, kind) =>
    location ? location[kind === 'PLUGIN_ROOT' ? 'plugin' : 'skill'] : variable,
  );
  const more = fileCount > files.length ? [`and ${fileCount - files.length} more`] : [];
  return [
    filled || '[It is empty.]',
    next !== null && `[It goes on: call load_skill again with startLine ${next}.]`,
    fileCount > 0 && `[Its files, which load_skill reads by "path": ${[...files, ...more].join(', ')}]`,
    location &&
      `[For run_command, the skill's folder is ${location.skill}. Name its files as ${location.skill}/PATH, ` +
        'since commands start in the project root.]',
    needsPlace &&
      !location &&
      `[Commands cannot use its files: it has over ${MAX_SKILL_FILES}, or ${MAX_SKILL_MB} MB.]`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
