import { getProject } from '../projects/projects';
import { readValue, writeUnlessEmpty } from '../store/saved-values';
import type { Tables } from '../store/store';

const nameFor = (projectId: string): string => `prompt:${projectId}`;

export async function readCustomPrompt(tables: Tables, projectId: string): Promise<string> {
  return readValue(tables, nameFor((await getProject(tables, projectId)).id), '');
}

export async function saveCustomPrompt(tables: Tables, projectId: string, given: string): Promise<string> {
  const name = nameFor((await getProject(tables, projectId)).id);
  const value = given.replace(/\r\n?/g, '\n').trim();
  await writeUnlessEmpty(tables, name, value);
  return value;
}
