import type { Caller } from '@shared/domain/caller';
import type { EventBody } from '@shared/domain/events';
import { pathPatterns } from '@shared/domain/path-rules';
import { defaultWeights } from '@shared/domain/ranking';
import { noPatterns } from '@shared/domain/shown-paths';
import { editingTools } from '@shared/tools/editing';
import type { Edits, IndexedProject, ViewScope } from '@shared/workers/indexer';
import { In } from 'typeorm';
import { getProject } from '../projects/projects';
import type { Services } from '../services';
import { readSettings } from '../settings';
import type { TaskRow, ToolCallRow } from '../store/rows';
import type { Tables } from '../store/store';
import { indexFolder } from '../tasks/context';
import { hasJobs } from '../tasks/jobs';
import { readIndexSettings } from './settings';

/** For files that change without the broker's knowing: by the user's hand, or by a background job. */
const UNSEEN_CHANGE_MS = 2000;
/** After more edits than this between two searches, all of the task's files are looked at again. */
const FOLLOWED_EDITS = 16;

export interface Searcher {
  services: Services;
  caller: Caller;
  projectId: string;
}

/** A task's rules hide more than a person's: a person may search the files that they keep from tasks. */
export async function projectScope(
  { services, caller, projectId }: Searcher,
  reader: 'person' | 'task',
): Promise<ViewScope> {
  const [{ path: root, access }, { ripgrepPath, ignoredPaths }, { excluded, weights }] = await services.store.transact(
    caller.identity.tenant,
    async (tables) =>
      [
        await getProject(tables, projectId),
        await readSettings(tables),
        await readIndexSettings(tables, projectId),
      ] as const,
  );
  const policy = await services.policies.resolve(caller);
  const project: IndexedProject = {
    root,
    ripgrepPath,
    folder: indexFolder(services.dataFolder, projectId),
    env: caller.commandEnv,
    excluded: [...ignoredPaths, ...excluded],
    sensitive: pathPatterns(access, policy).sensitive,
  };
  const patterns = reader === 'task' ? pathPatterns(access, policy) : { ...noPatterns, forbidden: policy.denyPaths };
  return { project, patterns, weights: { ...defaultWeights, ...weights }, task: null };
}

/** What the task has done that can change its files, other than `edit_file`. */
async function describeWrites({ toolCalls, events }: Tables, row: TaskRow): Promise<unknown[]> {
  const taskId = row.id;
  const name = In(Object.keys(editingTools).filter((tool) => tool !== 'edit_file'));
  const writes = await toolCalls.count({ taskId, name, state: 'finished' });
  // While it waited, the user may have edited its files.
  const type = In<EventBody['type']>(['command-finished', 'status-changed']);
  const latest = await events.first({ taskId, type }, { sequence: 'DESC' });
  // A snapshot between a coder's rounds only records what its calls have done.
  const isOwnWork = row.status === 'executing' && !row.worktree?.inPlace;
  return [taskId, row.worktree?.baseTree, isOwnWork || row.patchVersion, writes, latest?.sequence];
}

function pathOf(call: ToolCallRow): string {
  try {
    return String((JSON.parse(call.arguments) as { path: unknown }).path);
  } catch {
    return '';
  }
}

async function describeEdits({ toolCalls }: Tables, { id: taskId }: TaskRow): Promise<Edits> {
  const where = { taskId, name: 'edit_file', state: 'finished' } as const;
  const latest = await toolCalls.find(where, { order: { finishedAt: 'DESC' }, take: FOLLOWED_EDITS });
  return { count: await toolCalls.count(where), latest: latest.map(pathOf) };
}

/** Until its plan is approved, and again once it is applied, a task sees the user's folder. */
export async function taskScope(
  services: Services,
  caller: Caller,
  row: TaskRow,
  reader: 'person' | 'task',
): Promise<ViewScope> {
  const { tenant } = caller.identity;
  const scope = await projectScope({ services, caller, projectId: row.projectId }, reader);
  if (!row.worktree) return scope;
  const [writes, edits] = await services.store.transact(
    tenant,
    async (tables) => [await describeWrites(tables, row), await describeEdits(tables, row)] as const,
  );
  if (reader === 'person' || hasJobs({ tenant, id: row.id })) writes.push(Math.floor(Date.now() / UNSEEN_CHANGE_MS));
  return { ...scope, task: { root: row.worktree.root, revision: writes.join(' '), edits } };
}
