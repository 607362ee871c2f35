import { EVALUATION_PROJECT_PREFIX } from '@shared/domain/evaluation-terms';
import { And, type FindOperator, In, Like, MoreThan, Not } from 'typeorm';
import { writeValue } from '../store/saved-values';
import type { Tables } from '../store/store';

/** Followed by a project's id, it names the setting that holds when the project was removed. */
const MARK = 'removed:';

export async function relistProject({ settings }: Tables, projectId: string): Promise<void> {
  await settings.delete({ name: MARK + projectId });
}

export async function unlistProject(tables: Tables, projectId: string): Promise<void> {
  await writeValue(tables, MARK + projectId, new Date().toISOString());
}

/** A task can still be moved on by its id. That brings its project back, so that nothing runs or waits unseen. */
export async function removedProjectIds({ settings, tasks }: Tables): Promise<string[]> {
  const ids: string[] = [];
  for (const { name, value } of await settings.find({ name: Like(`${MARK}%`) })) {
    const projectId = name.slice(MARK.length);
    if (!(await tasks.first({ projectId, updatedAt: MoreThan(String(value)) }))) ids.push(projectId);
  }
  return ids;
}

/** Matches the ids of the projects that lists show. */
export async function listedProjects(tables: Tables): Promise<FindOperator<string>> {
  return And<string>(Not(Like(`${EVALUATION_PROJECT_PREFIX}%`)), Not(In(await removedProjectIds(tables))));
}
