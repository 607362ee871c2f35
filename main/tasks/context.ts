import path from 'node:path';
import type { Caller } from '@shared/domain/caller';
import type { Project } from '@shared/domain/project';
import { DEFAULT_TENANT } from '@shared/domain/tenant';
import { taskFolder } from '@shared/node/tenant-folders';
import type { Remote } from '@shared/rpc/peer';
import type { ExecScope } from '@shared/workers/exec';
import type { WholeExecProtocol } from '@shared/workers/exec-review';
import type { Services } from '../services';
import { unlessAborted } from '../unless-aborted';
import type { Ledger, TaskRef } from './ledger';
import type { TaskRecord } from './record';
import type { WriteQueue } from './write-queue';

export interface TaskServices extends Services {
  ledger: Ledger;
  /** One apply, rollback, save or git action at a time in a repository, and in folders that lie inside each other. */
  userFileWrites: WriteQueue;
}

/** What work on one task needs. */
export interface TaskContext extends TaskServices {
  ref: TaskRef;
  /** The task's own exec worker while it runs, and the shared one for what the user asks in between. */
  exec: Remote<WholeExecProtocol>;
  commandEnv: Record<string, string>;
}

/** The same, with the person in whose name it is done. */
export interface CallerContext extends TaskContext {
  caller: Caller;
}

/** The same, while the engine drives the task. */
export interface TaskRun extends CallerContext {
  /** Aborted by pause, cancel and the broker's stop. */
  signal: AbortSignal;
}

/** For what a person asks between a task's steps, which no pause ends. */
export function withoutStop(context: CallerContext): TaskRun {
  return { ...context, signal: new AbortController().signal };
}

export function artifactFolder(dataFolder: string, ref: TaskRef): string {
  return path.join(taskFolder(dataFolder, ref), 'artifacts');
}

export function worktreesFolder(dataFolder: string): string {
  return path.join(dataFolder, 'worktrees');
}

export function indexFolder(dataFolder: string, projectId: string): string {
  return path.join(dataFolder, 'indexes', projectId);
}

export function scopeFolders(dataFolder: string, projectId: string, ref: TaskRef): ExecScope['folders'] {
  return {
    project: path.join(dataFolder, 'projects', projectId),
    task: taskFolder(dataFolder, ref),
    artifacts: artifactFolder(dataFolder, ref),
    worktrees: worktreesFolder(dataFolder),
  };
}

/** For work that has no task's record, and so no worktree. */
export function bareScope(
  dataFolder: string,
  caller: Caller,
  project: Pick<Project, 'id' | 'path'>,
  taskId: string,
): ExecScope {
  const { tenant } = caller.identity;
  const folders = scopeFolders(dataFolder, project.id, { tenant, id: taskId });
  return { taskId, tenant, projectPath: project.path, worktree: null, folders, env: caller.commandEnv };
}

export function isGuest({ tenants }: Services, tenant: string): boolean {
  return tenant !== DEFAULT_TENANT && tenants.find(tenant) !== null;
}

export function execScope(context: TaskContext, { row, project }: TaskRecord): ExecScope {
  const { dataFolder, commandEnv, ref } = context;
  return {
    taskId: row.id,
    tenant: ref.tenant,
    isGuest: isGuest(context, ref.tenant),
    projectPath: project.path,
    worktree: row.worktree,
    folders: scopeFolders(dataFolder, project.id, { ...ref, id: row.id }),
    env: commandEnv,
  };
}

/** Until its plan is approved, a task reads the user's folder. */
export function workspaceRoot({ row, project }: TaskRecord): string {
  return row.worktree?.root ?? project.path;
}

/** Stops waiting for work that a pause or a cancel cannot end. */
export function unlessStopped<Value>({ signal }: TaskRun, work: Promise<Value>): Promise<Value> {
  return unlessAborted(signal, work);
}
