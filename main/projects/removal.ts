import type { Caller } from '@shared/domain/caller';
import { isUnderWay } from '@shared/domain/landing-rules';
import type { RemovalPreview } from '@shared/domain/project-removal';
import { isRunning, isSettled } from '@shared/domain/task-status';
import { ForgeError } from '@shared/errors';
import type { ApiServices } from '../api/context';
import { asDataJob } from '../data/job';
import { purgeProject } from '../data/purge';
import type { TaskRow } from '../store/rows';
import type { Tables } from '../store/store';
import { findLosses } from './losses';
import { getProject } from './projects';
import { unlistProject } from './unlisted';

interface Standing {
  rows: TaskRow[];
  /** Those that run, that a landing works on, or that write the user's files. */
  busy: TaskRow[];
}

async function readStanding({ tasks, landings }: Tables, projectId: string): Promise<Standing> {
  const rows = await tasks.find({ projectId }, { order: { number: 'ASC' } });
  const underWay = (await landings.find({ projectId })).filter(isUnderWay);
  const landing = new Set(underWay.flatMap((one) => one.tasks.map(({ id }) => id)));
  return { rows, busy: rows.filter(({ id, status, writing }) => isRunning(status) || writing || landing.has(id)) };
}

function requireRest({ busy }: Standing): void {
  const [first] = busy;
  if (!first) return;
  const subject = busy.length > 1 ? `"${first.title}" and ${busy.length - 1} more are` : `"${first.title}" is`;
  throw new ForgeError('INVALID_TASK_STATE', `${subject} still running, so the project was not removed.`, {
    detail: 'Wait, pause or cancel, then try again.',
    recoverable: true,
    context: { taskIds: busy.map(({ id }) => id) },
  });
}

/** Nobody can approve, resume or apply one of the project's unfinished tasks during `work`. */
async function whileHeld<Value>(
  services: ApiServices,
  caller: Caller,
  projectId: string,
  work: (standing: Standing) => Promise<Value>,
): Promise<Value> {
  const { store, actions } = services;
  const { tenant } = caller.identity;
  await store.transact(tenant, (tables) => getProject(tables, projectId));
  const read = (): Promise<Standing> => store.transact(tenant, (tables) => readStanding(tables, projectId));
  const held = (await read()).rows
    .filter((row) => !isSettled(row.status) || row.writing)
    .map(({ id }) => ({ tenant, id }));
  return actions.together(caller, held, async () => work(await read()));
}

export function previewRemoval(services: ApiServices, caller: Caller, projectId: string): Promise<RemovalPreview> {
  return whileHeld(services, caller, projectId, async ({ rows, busy }) => ({
    running: busy.map(({ id, title }) => ({ id, title })),
    tasks: rows.length,
    applied: rows.filter((row) =>
      isSettled(row.status)
        ? row.status === 'completed' && row.applied?.length
        : row.options.inPlace && row.patchVersion > 0,
    ).length,
    // A running task's worktree is its own worker's to read.
    ...(busy.length > 0 ? { unapplied: [], digest: null } : await findLosses(services, caller, rows)),
  }));
}

function removeWithData(services: ApiServices, caller: Caller, projectId: string, losing?: string): Promise<string[]> {
  return whileHeld(services, caller, projectId, async (standing) => {
    requireRest(standing);
    const { digest } = await findLosses(services, caller, standing.rows);
    if (digest !== null && digest !== losing) {
      throw new ForgeError('INVALID_TASK_STATE', 'The project has unapplied work that you have not agreed to lose.', {
        detail: 'Nothing was removed. Look at what would be lost, then decide again.',
        recoverable: true,
      });
    }
    return purgeProject(services, caller, projectId);
  });
}

/** Returns warnings. */
export async function removeProject(
  services: ApiServices,
  caller: Caller,
  { projectId, withData, losing }: { projectId: string; withData: boolean; losing?: string },
): Promise<string[]> {
  const { tenant } = caller.identity;
  if (withData) return asDataJob(tenant, () => removeWithData(services, caller, projectId, losing));
  await services.store.transact(tenant, async (tables) => {
    requireRest(await readStanding(tables, (await getProject(tables, projectId)).id));
    await unlistProject(tables, projectId);
  });
  services.embeddings.stop(projectId);
  await services.terminals.remove({ tenant, projectId });
  return [];
}
