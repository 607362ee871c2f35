// The worker stops an action that it has. These are for one that has not reached it yet.
import type { Project } from '@shared/domain/project';
import { stoppedInTime } from '@shared/workers/exec-git';
import type { TaskServices } from '../tasks/context';
import { unlessAborted } from '../unless-aborted';

const nextStops = new Map<string, AbortController>();

/** Aborted by the project's next stop. */
export function stopSignal(projectId: string): AbortSignal {
  const controller = nextStops.get(projectId) ?? new AbortController();
  nextStops.set(projectId, controller);
  return controller.signal;
}

export function stopWaitingActions(projectId: string): void {
  nextStops.get(projectId)?.abort(stoppedInTime());
  nextStops.delete(projectId);
}

/** In the queue of applies and rollbacks, which a stop takes it out of. Once begun, it is waited for. */
export async function inWriteQueue<Value>(
  { services, project, stopped }: { services: TaskServices; project: Project; stopped: AbortSignal },
  work: () => Promise<Value>,
): Promise<Value> {
  const turn = Promise.withResolvers<void>();
  const outcome = services.userFileWrites(project.path, () => {
    stopped.throwIfAborted();
    turn.resolve();
    return work();
  });
  await unlessAborted(stopped, Promise.race([turn.promise, outcome]));
  return outcome;
}
