import type { Caller } from '@shared/domain/caller';
import type { Task } from '@shared/domain/task';
import type { ActionRequest } from '../tasks/actions';
import { presentTask } from '../tasks/present';
import type { TaskRecord } from '../tasks/record';
import type { ApiServices } from './context';

interface TaskRequests {
  about(params: { taskId: string; seen?: number }): Promise<ActionRequest>;
  present(record: TaskRecord): Task;
}

/** How a caller names a task, and how it is shown one. */
export function taskRequests({ ledger }: ApiServices, caller: Caller): TaskRequests {
  const { tenant, role } = caller.identity;
  return {
    about: async ({ taskId, seen }) => ({ caller, ref: await ledger.resolve(tenant, taskId), seen }),
    present: (record) => presentTask(record, role),
  };
}
