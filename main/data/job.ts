import type { DataProgress, Listed } from '@shared/api/data';
import type { Project } from '@shared/domain/project';
import { ForgeError } from '@shared/errors';
import type { TaskRow } from '../store/rows';

/** Enough to recognise what is at stake, and one message however many there are. */
export const MAX_LISTED_TASKS = 50;

export interface DataJob extends DataProgress {
  /** While a worker writes this archive, it knows the progress. */
  archive?: string;
}

/** By tenant. An export beside a deletion would be neither whole nor safe, so there is one at a time. */
export const dataJobs = new Map<string, DataJob>();

export async function asDataJob<Value>(tenant: string, work: (job: DataJob) => Promise<Value>): Promise<Value> {
  if (dataJobs.has(tenant)) {
    throw new ForgeError('INVALID_TASK_STATE', 'An export or a deletion is under way.', {
      detail: 'Try again when it has finished.',
      recoverable: true,
    });
  }
  const job: DataJob = { done: 0, total: 0 };
  dataJobs.set(tenant, job);
  return work(job).finally(() => dataJobs.delete(tenant));
}

export function nameTask({ id, title }: TaskRow, project: Project | undefined): Listed['tasks'][number] {
  return { id, title, project: project?.name ?? '' };
}
