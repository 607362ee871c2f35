import type { Job } from '@shared/domain/sandbox';
import type { TaskStatus } from '@shared/domain/task-status';
import { ForgeError } from '@shared/errors';
import type { TaskContext } from './context';
import type { TaskRef } from './ledger';

/** For one task: a front end, a back end, a database and a watcher. */
const MAX_JOBS = 4;
/** A worker that has not ended a job by then is stuck, and is ended with it. */
const STOP_GRACE_MS = 5000;

/** The coder goes on from these with the answer, and still needs its servers. */
export const keepsJobs: TaskStatus[] = ['awaitingToolApproval', 'clarifying'];

interface RunningJob {
  job: Job;
  ref: TaskRef;
  /** Returns once the job's end is on record. */
  stop(): Promise<void>;
}

/** Only in memory, as no job outlives its broker. */
const running = new Set<RunningJob>();

/** Of all tenants, of one tenant, or of one task. */
function jobsOf({ tenant, id }: Partial<TaskRef> = {}): RunningJob[] {
  return [...running].filter(({ ref }) => (tenant ?? ref.tenant) === ref.tenant && (id ?? ref.id) === ref.id);
}

export function listJobs(owner: Partial<TaskRef>): Job[] {
  return jobsOf(owner).map(({ job }) => job);
}

export function hasJobs(ref?: TaskRef): boolean {
  return jobsOf(ref).length > 0;
}

export function requireRoomForJob(ref: TaskRef, port: number | null): void {
  const jobs = listJobs(ref);
  const holder = jobs.find((job) => port !== null && job.port === port);
  if (!holder && jobs.length < MAX_JOBS) return;
  const message = holder ? `The job "${holder.id}" has port ${port}.` : `A task may run ${MAX_JOBS} jobs at once.`;
  throw new ForgeError('INVALID_INPUT', message, { detail: 'End one with stop_process first.' });
}

export function trackJob({ ref, exec, supervisor }: TaskContext, job: Job, ended: Promise<unknown>): void {
  const forget = (): void => void running.delete(entry);
  const gone = ended.then(forget, forget);
  const entry: RunningJob = {
    job,
    ref,
    async stop() {
      const deadline = setTimeout(() => void supervisor.stopWorker('exec', ref.id), STOP_GRACE_MS);
      await Promise.allSettled([exec.call('stopJob', { runId: job.id }), gone]);
      clearTimeout(deadline);
    },
  };
  running.add(entry);
}

export async function stopJob(ref: TaskRef, id: string): Promise<Job> {
  const entry = jobsOf(ref).find(({ job }) => job.id === id);
  if (!entry) {
    const ids = listJobs(ref).map((job) => job.id);
    throw new ForgeError('INVALID_INPUT', `This task has no running job "${id}".`, {
      detail: ids.length > 0 ? `Its running jobs: ${ids.join(', ')}.` : 'It may have ended by itself.',
    });
  }
  await entry.stop();
  return entry.job;
}

export async function stopJobs(ref?: TaskRef): Promise<void> {
  await Promise.all(jobsOf(ref).map((entry) => entry.stop()));
}
