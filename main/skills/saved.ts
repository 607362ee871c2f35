import { isSameSkillName } from '@shared/domain/skill-terms';
import { tenantFolder } from '@shared/node/tenant-folders';
import type { InstalledSkill, SkillSwitch } from '@shared/workers/exec-skills';
import { readValue, writeUnlessEmpty } from '../store/saved-values';
import type { Tables } from '../store/store';

const INSTALLED_ROW = 'installedSkills';
/** A row whose name ends in a project's id is deleted with the project. */
const switchesRow = (projectId?: string): string => (projectId ? `skillSwitches:${projectId}` : 'skillSwitches');

export function installedFolder(dataFolder: string, tenant: string): string {
  return tenantFolder(dataFolder, 'skills', tenant);
}

export const readInstalled = (tables: Tables): Promise<InstalledSkill[]> => readValue(tables, INSTALLED_ROW, []);

export function writeInstalled(tables: Tables, skills: InstalledSkill[]): Promise<void> {
  const sorted = skills.toSorted((one, other) => one.name.localeCompare(other.name, 'en'));
  return writeUnlessEmpty(tables, INSTALLED_ROW, sorted);
}

/** A project's own come first. */
export async function readSwitches(tables: Tables, projectId?: string): Promise<SkillSwitch[]> {
  const own = projectId ? await readValue<SkillSwitch[]>(tables, switchesRow(projectId), []) : [];
  return [...own, ...(await readValue<SkillSwitch[]>(tables, switchesRow(), []))];
}

export async function saveSwitch(
  tables: Tables,
  projectId: string | undefined,
  name: string,
  enabled: boolean | null,
): Promise<void> {
  const row = switchesRow(projectId);
  const others = (await readValue<SkillSwitch[]>(tables, row, [])).filter((one) => !isSameSkillName(one.name, name));
  await writeUnlessEmpty(tables, row, enabled === null ? others : [...others, { name, enabled }]);
}
