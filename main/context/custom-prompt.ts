import { getProject } from '../projects/projects';
import type { Tables } from '../store/store';

const nameFor = (projectId: string): string => `prompt:${projectId}`;

export async function readCustomPrompt(tables: Tables, projectId: string): Promise<string> {
  const saved = await tables.settings.first({ name: nameFor((await getProject(tables, projectId)).id) });
  return typeof saved?.value === 'string' ? saved.value : '';
}

export async function saveCustomPrompt(tables: Tables, projectId: string, given: string): Promise<string> {
  const name = nameFor((await getProject(tables, projectId)).id);
  const value = given.replace(/\r\n?/g, '\n').trim();
  await tables.settings.delete({ name });
  if (value) await tables.settings.insert({ name, value });
  return value;
}
