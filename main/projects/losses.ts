import { createHash } from 'node:crypto';
import type { Caller } from '@shared/domain/caller';
import type { Project } from '@shared/domain/project';
import type { RemovalPreview, UnappliedWork } from '@shared/domain/project-removal';
import type { ExecScope } from '@shared/workers/exec';
import type { ApiServices } from '../api/context';
import type { TaskRow } from '../store/rows';
import { recordHandEdits } from '../tasks/changes';
import { scopeFolders } from '../tasks/context';

/** Enough to recognise a change by. Its task has the whole diff. */
const MAX_PATHS_NAMED = 20;

export interface Removal {
  services: ApiServices;
  caller: Caller;
  project: Project;
}

/** Its change has been applied, committed or discarded, if it made one. */
export function isSettled({ status }: TaskRow): boolean {
  return status === 'completed' || status === 'rolledBack';
}

/** With the id of a task or a landing, the scope of that; otherwise of the project alone. */
export function scopeIn({ services, caller, project }: Removal, taskId = project.id): ExecScope {
  const folders = scopeFolders(services.dataFolder, project.id, taskId);
  const { tenant } = caller.identity;
  return { taskId, tenant, projectPath: project.path, worktree: null, folders, env: caller.commandEnv };
}

interface Loss {
  work: UnappliedWork;
  tree: string | null;
}

async function lossOfTask({ services, caller }: Removal, id: string, hasWorktree: boolean): Promise<Loss | null> {
  const ref = { tenant: caller.identity.tenant, id };
  const holdsMore = await recordHandEdits(services.actions.contextFor({ caller, ref })).then(
    () => false,
    // As when the project's folder, and with it the repository, is gone.
    () => hasWorktree,
  );
  const { row, patch } = await services.ledger.read(ref);
  const changes = patch?.changes ?? [];
  if (changes.length === 0 && !holdsMore) return null;
  const work = {
    task: { id, title: row.title },
    worktree: hasWorktree ? (row.worktree?.root ?? null) : null,
    paths: changes.slice(0, MAX_PATHS_NAMED).map(({ path }) => path),
    files: changes.length,
    additions: changes.reduce((sum, { additions }) => sum + additions, 0),
    deletions: changes.reduce((sum, { deletions }) => sum + deletions, 0),
    holdsMore,
  };
  return { work, tree: patch?.tree ?? null };
}

/** A worktree that has outlived its task's end, or whose task the database does not know. */
async function lossOfLeftover(removal: Removal, name: string, worktree: string, row?: TaskRow): Promise<Loss | null> {
  const { ledger, supervisor } = removal.services;
  const scope = scopeIn(removal, name);
  const tree = (row && (await ledger.read({ tenant: scope.tenant, id: row.id })).patch?.tree) ?? null;
  if (!(await supervisor.exec(null).call('holdsWork', { scope, settledTree: tree }))) return null;
  const task = row ? { id: row.id, title: row.title } : null;
  return { work: { task, worktree, paths: [], files: 0, additions: 0, deletions: 0, holdsMore: true }, tree };
}

/** The caller holds the turns of the tasks that are not settled, and none of `rows` is running. */
export async function findLosses(
  removal: Removal,
  rows: TaskRow[],
): Promise<Pick<RemovalPreview, 'unapplied' | 'digest'>> {
  const worktrees = await removal.services.supervisor
    .exec(null)
    .call('findTaskWorktrees', { scope: scopeIn(removal), taskIds: rows.map(({ id }) => id) });
  const open = rows.filter((row) => !isSettled(row) && !row.options.inPlace);
  const found: (Loss | null)[] = [];
  for (const { id } of open) {
    const hasWorktree = worktrees.some(({ name }) => name === id);
    found.push(await lossOfTask(removal, id, hasWorktree));
  }
  for (const { name, path } of worktrees) {
    const row = rows.find(({ id }) => id === name);
    if (!row || !open.includes(row)) found.push(await lossOfLeftover(removal, name, path, row));
  }
  const losses = found.filter((loss) => loss !== null);
  return {
    unapplied: losses.map(({ work }) => work),
    digest: losses.length > 0 ? createHash('sha256').update(JSON.stringify(losses)).digest('hex') : null,
  };
}
