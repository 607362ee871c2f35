import type { Caller } from '@shared/domain/caller';
import type { Lock } from '@shared/domain/files';
import { pathPatterns } from '@shared/domain/path-rules';
import type { Project } from '@shared/domain/project';
import { noPatterns } from '@shared/domain/shown-paths';
import { isRunning, type TaskStatus } from '@shared/domain/task-status';
import { ForgeError } from '@shared/errors';
import type { BrowseScope } from '@shared/workers/exec-files';
import type { ViewScope } from '@shared/workers/indexer';
import type { ApiServices } from '../api/context';
import { getProject } from '../projects/projects';
import { projectScope, taskScope } from '../search/scope';
import { exclusionsOf } from '../tasks/choice';
import { execScope, type TaskContext } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';

export interface Where {
  projectId: string;
  taskId?: string;
}

/** The files that a request is about. */
export interface Source {
  scope: BrowseScope;
  /** Set for a task that has files of its own, or works in the user's. */
  task: { record: TaskRecord; context: TaskContext } | null;
  /** What forbids saving any of them. */
  lock: Lock | null;
}

/** In these the coder is in the middle of its turn, and would take an edit for its own or write over it. */
const midTurn: TaskStatus[] = ['awaitingToolApproval', 'clarifying'];
const holdingChange: TaskStatus[] = ['awaitingPatchApproval', 'paused', 'interrupted', 'failed', 'cancelled'];

function lockOf(project: Project, record: TaskRecord | undefined): Lock | null {
  if (project.trust === 'read-only') return 'untrusted';
  if (!record) return null;
  const { status, planApproved, worktree } = record.row;
  if (isRunning(status) || midTurn.includes(status)) return 'taskRuns';
  return worktree?.inPlace || (planApproved && holdingChange.includes(status)) ? null : 'taskClosed';
}

async function taskOf(services: ApiServices, caller: Caller, { projectId, taskId }: Where): Promise<Source['task']> {
  if (taskId === undefined) return null;
  const ref = await services.ledger.resolve(caller.identity.tenant, taskId);
  const record = await services.ledger.read(ref);
  if (record.row.projectId !== projectId) {
    const detail = "Ask from that project's folder.";
    throw new ForgeError('INVALID_INPUT', `The task "${taskId}" belongs to another project.`, { detail });
  }
  return record.row.worktree && { record, context: services.actions.contextFor({ caller, ref }) };
}

/** Until its plan is approved, and again once it is applied, a task's files are the user's. */
export async function sourceOf(services: ApiServices, caller: Caller, where: Where): Promise<Source> {
  const project = await services.store.transact(caller.identity.tenant, (tables) =>
    getProject(tables, where.projectId),
  );
  const [task, policy] = [await taskOf(services, caller, where), await services.policies.resolve(caller)];
  const worktree = task?.record.row.worktree;
  const scope: BrowseScope = {
    root: worktree?.root ?? project.path,
    projectPath: project.path,
    env: caller.commandEnv,
    patterns: { ...noPatterns, forbidden: policy.denyPaths, sensitive: pathPatterns(project.access, policy).sensitive },
    task:
      task && worktree && !worktree.inPlace
        ? {
            scope: execScope(task.context, task.record),
            baseTree: worktree.baseTree,
            tree: task.record.patch?.tree ?? worktree.baseTree,
            rejected: exclusionsOf(task.record).files,
          }
        : null,
  };
  const mayEdit = policy.roles[caller.identity.role].allow.includes('edit');
  return { scope, task, lock: mayEdit ? lockOf(project, task?.record) : 'role' };
}

export async function viewOf(services: ApiServices, caller: Caller, where: Where): Promise<ViewScope> {
  const task = await taskOf(services, caller, where);
  return task
    ? taskScope(services, caller, task.record.row, 'person')
    : projectScope({ services, caller, projectId: where.projectId }, 'person');
}
