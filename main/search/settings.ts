import type { IndexSettings } from '@shared/domain/project-index';
import { getProject } from '../projects/projects';
import { readValue, writeValue } from '../store/saved-values';
import type { Tables } from '../store/store';

const defaults: IndexSettings = { excluded: [], weights: {}, embeddingProfile: null };

const nameFor = (projectId: string): string => `index:${projectId}`;

export async function readIndexSettings(tables: Tables, projectId: string): Promise<IndexSettings> {
  return { ...defaults, ...(await readValue<Partial<IndexSettings>>(tables, nameFor(projectId), {})) };
}

export async function updateIndexSettings(
  tables: Tables,
  projectId: string,
  changes: Partial<IndexSettings>,
): Promise<IndexSettings> {
  const name = nameFor((await getProject(tables, projectId)).id);
  const value = { ...(await readIndexSettings(tables, projectId)), ...changes };
  await writeValue(tables, name, value);
  return value;
}
