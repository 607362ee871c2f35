import type { IndexSettings } from '@shared/domain/project-index';
import { getProject } from '../projects/projects';
import type { Tables } from '../store/store';

const defaults: IndexSettings = { excluded: [], weights: {}, embeddingProfile: null };

const nameFor = (projectId: string): string => `index:${projectId}`;

export async function readIndexSettings({ settings }: Tables, projectId: string): Promise<IndexSettings> {
  const saved = await settings.first({ name: nameFor(projectId) });
  return { ...defaults, ...(saved?.value as Partial<IndexSettings> | undefined) };
}

export async function updateIndexSettings(
  tables: Tables,
  projectId: string,
  changes: Partial<IndexSettings>,
): Promise<IndexSettings> {
  const name = nameFor((await getProject(tables, projectId)).id);
  const value = { ...(await readIndexSettings(tables, projectId)), ...changes };
  await tables.settings.delete({ name });
  await tables.settings.insert({ name, value });
  return value;
}
