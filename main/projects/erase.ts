import path from 'node:path';
import { In, IsNull, Like, Not } from 'typeorm';
import { writings } from '../brief/writing';
import { rawPath } from '../models/raw-requests';
import type { TaskRow } from '../store/rows';
import type { Tables } from '../store/store';
import { type Removal, scopeIn } from './losses';

/** Far below the number of values that SQLite takes in one statement. */
const IDS_AT_ONCE = 500;

/** What names the files of the rows that were deleted. */
export interface Erased {
  taskIds: string[];
  landingIds: string[];
  rawFiles: string[];
}

/** The audit log and the daily totals stay: they are the tenant's, and limits count on them. */
export async function eraseRows(tables: Tables, projectId: string, rows: TaskRow[]): Promise<Erased> {
  const taskIds = rows.map(({ id }) => id);
  const landingIds = (await tables.landings.find({ projectId })).map(({ id }) => id);
  const rawFiles: string[] = [];
  for (let from = 0; from < taskIds.length; from += IDS_AT_ONCE) {
    const ids = taskIds.slice(from, from + IDS_AT_ONCE);
    const taskId = In(ids);
    const kept = await tables.modelRequests.find({ taskId, rawFile: Not(IsNull()) });
    rawFiles.push(...kept.flatMap(({ rawFile }) => rawFile ?? []));
    await tables.modelRequests.delete({ taskId });
    await tables.modelUsage.delete({ scope: In(ids.map((id) => `task:${id}`)) });
    await tables.openFailures.delete({ taskId });
    await tables.lessonRecalls.delete({ taskId });
  }
  for (const { id: groupId } of await tables.groups.find({ projectId })) {
    await tables.boardMessages.delete({ groupId });
    await tables.groupParts.delete({ groupId });
  }
  await tables.groups.delete({ projectId });
  await tables.landings.delete({ projectId });
  await tables.lessons.delete({ projectId });
  await tables.briefs.delete({ projectId });
  // A project's own settings are named `kind:id`.
  await tables.settings.delete({ name: Like(`%:${projectId}`) });
  // The tasks' other rows go with them.
  await tables.tasks.delete({ projectId });
  await tables.projects.delete({ id: projectId });
  return { taskIds, landingIds, rawFiles };
}

export async function eraseFiles(removal: Removal, { taskIds, landingIds, rawFiles }: Erased): Promise<void> {
  const { dataFolder, supervisor, embeddings } = removal.services;
  const { id } = removal.project;
  const scope = scopeIn(removal);
  const index = path.join(dataFolder, 'indexes', id);
  writings.get(id)?.cancel();
  writings.delete(id);
  embeddings.stop(id);
  if (supervisor.list().some(({ kind }) => kind === 'indexer'))
    await supervisor.indexer().call('closeIndex', { folder: index });
  await supervisor.exec(null).call('eraseProject', {
    scope,
    ownerIds: [...taskIds, ...landingIds],
    paths: [
      index,
      ...taskIds.map((taskId) => scopeIn(removal, taskId).folders.task),
      ...landingIds.map((landingId) => path.join(dataFolder, 'landings', landingId)),
      ...rawFiles.map((file) => rawPath(dataFolder, scope.tenant, file)),
    ],
  });
}
