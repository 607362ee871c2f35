// Rows go first, together with a note of their files, so that a crash leaves neither half a task nor nameless files.
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { Caller } from '@shared/domain/caller';
import { isUnderWay } from '@shared/domain/landing-rules';
import type { Project } from '@shared/domain/project';
import { isRunning } from '@shared/domain/task-status';
import { ForgeError } from '@shared/errors';
import type { Leftovers } from '@shared/workers/exec-data';
import { In, Like } from 'typeorm';
import type { ApiServices } from '../api/context';
import { writings } from '../brief/writing';
import { forgetMcp } from '../mcp/manage';
import { forgetSwitchesOf } from '../mcp/saved';
import { rawPath } from '../models/raw-requests';
import { forgetPlugins } from '../plugins/manage';
import { getProject } from '../projects/projects';
import type { Tables } from '../store/store';
import { indexFolder } from '../tasks/context';
import { stopJobs } from '../tasks/jobs';
import { findLinkedTasks, type LinkedTasks } from './linked';

const NOTE_PREFIX = 'leftovers:';
/** Notes that one call to the worker takes, which keeps the message small. */
const NOTES_AT_ONCE = 100;

export function requireAtRest({ tasks, landings }: LinkedTasks): void {
  const busy = tasks.find(({ status, writing }) => isRunning(status) || writing !== null);
  if (!busy && !landings.some(isUnderWay)) return;
  throw new ForgeError('INVALID_TASK_STATE', `${busy ? `The task "${busy.title}"` : 'A landing'} is still at work.`, {
    detail: 'Let it finish, or pause or cancel it, then try again.',
    recoverable: true,
    context: { taskId: busy?.id },
  });
}

function note(tables: Tables, project: Project, rest: Omit<Leftovers, 'projectId' | 'projectPath'>): Promise<void> {
  const value: Leftovers = { projectId: project.id, projectPath: project.path, ...rest };
  return tables.settings.insert({ name: NOTE_PREFIX + randomUUID(), value });
}

/** Deletes the rows, unless a task has moved since they were read. `removeLeftovers` then takes the files. */
export async function purgeLinked(
  { store, dataFolder, engine, supervisor, userFileWrites }: ApiServices,
  tenant: string,
  project: Project,
  linked: LinkedTasks,
): Promise<boolean> {
  const { tasks, groups, landings } = linked;
  requireAtRest(linked);
  const taskId = In(tasks.map(({ id }) => id));
  async function deleteRows(tables: Tables): Promise<boolean> {
    for (const { id, sequence } of tasks) {
      const row = await tables.tasks.first({ id, sequence });
      if (!row || row.writing !== null) return false;
    }
    const requests = await tables.modelRequests.find({ taskId });
    await note(tables, project, {
      ids: [...tasks, ...groups, ...landings].map(({ id }) => id),
      wholeProject: false,
      files: requests.flatMap(({ rawFile }) => (rawFile ? rawPath(dataFolder, tenant, rawFile) : [])),
    });
    for (const { id } of groups) {
      await tables.boardMessages.delete({ groupId: id });
      await tables.groupParts.delete({ groupId: id });
      await tables.groups.delete({ id });
    }
    for (const { id } of landings) await tables.landings.delete({ id });
    for (const table of [tables.modelRequests, tables.openFailures, tables.lessonRecalls])
      await table.delete({ taskId });
    await tables.modelUsage.delete({ scope: In(tasks.map(({ id }) => `task:${id}`)) });
    await tables.lessons.update({ taskId }, { taskId: null });
    // The other tables follow by their foreign keys.
    await tables.tasks.delete({ id: taskId });
    return true;
  }
  if (!(await userFileWrites(project.path, () => store.transact(tenant, deleteRows)))) return false;
  for (const { id } of tasks) {
    await stopJobs({ tenant, id });
    await supervisor.release(id);
    engine.forget({ tenant, id });
  }
  return true;
}

export async function hasLeftovers({ settings }: Tables): Promise<boolean> {
  return (await settings.count({ name: Like(`${NOTE_PREFIX}%`) })) > 0;
}

/** Deletes the files of all that has been purged, also by an earlier broker. Returns warnings. */
export async function removeLeftovers(
  { store, supervisor, dataFolder }: ApiServices,
  caller: Caller,
): Promise<string[]> {
  const { tenant } = caller.identity;
  const warnings = new Set<string>();
  for (;;) {
    const rows = await store.transact(tenant, ({ settings }) =>
      settings.find({ name: Like(`${NOTE_PREFIX}%`) }, { take: NOTES_AT_ONCE }),
    );
    const first = rows[0]?.value as Leftovers | undefined;
    if (!first) return [...warnings];
    const batch = rows.filter(({ value }) => (value as Leftovers).projectId === first.projectId);
    const notes = batch.map(({ value }) => value as Leftovers);
    const leftovers: Leftovers = {
      ...first,
      ids: notes.flatMap(({ ids }) => ids),
      files: notes.flatMap(({ files }) => files),
      wholeProject: notes.some(({ wholeProject }) => wholeProject),
    };
    const request = { dataFolder, tenant, env: caller.commandEnv, leftovers };
    for (const warning of await supervisor.exec(null).call('removeLeftovers', request)) warnings.add(warning);
    await store.transact(tenant, ({ settings }) => settings.delete({ name: In(batch.map(({ name }) => name)) }));
  }
}

/**
 * Deletes a project with all its tasks, unapplied ones included, and its worktrees, refs, index and settings. Its own
 * files stay. Refuses while one of its tasks is at work. Returns warnings.
 */
export async function purgeProject(services: ApiServices, caller: Caller, projectId: string): Promise<string[]> {
  const { store, dataFolder, supervisor, embeddings, terminals } = services;
  const { tenant } = caller.identity;
  const [project, sets] = await store.transact(
    tenant,
    async (tables) => [await getProject(tables, projectId), await findLinkedTasks(tables, projectId)] as const,
  );
  sets.forEach(requireAtRest);
  writings.get(projectId)?.cancel();
  await terminals.remove({ tenant, projectId });
  for (const linked of sets) await purgeLinked(services, tenant, project, linked);

  const demos = path.join(dataFolder, 'demo');
  const isDemoCopy = project.demo && path.dirname(path.dirname(project.path)) === demos;
  await store.transact(tenant, async (tables) => {
    if (await tables.tasks.first({ projectId })) {
      const detail = 'Try again once it is at rest.';
      throw new ForgeError('INVALID_TASK_STATE', 'A task of the project has just moved.', {
        detail,
        recoverable: true,
      });
    }
    for (const table of [tables.lessons, tables.briefs, tables.landings]) await table.delete({ projectId });
    await tables.settings.delete({ name: Like(`%:${project.id}`) });
    await forgetSwitchesOf(tables, projectId);
    await tables.projects.delete({ id: projectId });
    await note(tables, project, { ids: [], wholeProject: true, files: isDemoCopy ? [path.dirname(project.path)] : [] });
  });
  await forgetPlugins(services, tenant, projectId);
  await forgetMcp(services, tenant, projectId);
  embeddings.stop(projectId);
  await supervisor.indexer().call('closeIndex', { folder: indexFolder(dataFolder, projectId) });
  return removeLeftovers(services, caller);
}
