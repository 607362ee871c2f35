// The git action under way in each project, which any client can follow and stop.
import type { GitProgress } from '@shared/domain/git';
import { stoppedInTime } from '@shared/workers/exec-git';
import { refusal } from './checkout';

export interface Job {
  progress: GitProgress;
  controller: AbortController;
  ended: Promise<unknown>;
}

const jobs = new Map<string, Job>();

export const findJob = (projectId: string): Job | undefined => jobs.get(projectId);

/** For the steps that start no program which a stop could end. */
export function requireNotStopped({ projectId }: { projectId: string }): void {
  if (findJob(projectId)?.controller.signal.aborted) throw stoppedInTime();
}

export async function asJob<Value>({ projectId }: { projectId: string }, work: () => Promise<Value>): Promise<Value> {
  if (jobs.has(projectId))
    throw refusal('busy', 'Another git action is under way in this project.', 'Wait for it, or stop it.');
  const outcome = Promise.resolve().then(work);
  jobs.set(projectId, {
    progress: { line: '', percent: null },
    controller: new AbortController(),
    ended: outcome.catch(() => {}),
  });
  return outcome.finally(() => jobs.delete(projectId));
}

export async function stopGitJobs(): Promise<void> {
  for (const { controller } of jobs.values()) controller.abort();
  await Promise.all([...jobs.values()].map(({ ended }) => ended));
}
