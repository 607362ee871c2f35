import type { Resource } from '../../ui/resource';
import { type Broker, useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { useTasks } from '../tasks/store';

/** Keeps what `load` gives of a project's landings current. A change to a ready task can outdate one without news of it. */
export function useFetchedLandings<Value>(
  projectId: () => string,
  load: (broker: Broker) => Promise<Value>,
): Resource<Value> {
  const tasks = useTasks();
  const readyTasks = (): string =>
    tasks.newestFirst
      .filter((task) => task.projectId === projectId() && task.status === 'awaitingPatchApproval')
      .map(({ id, sequence }) => `${id}:${sequence}`)
      .join();
  const resource = useFetched(load, readyTasks);
  useConnection().listen({ landingChanged: () => void resource.reload() });
  return resource;
}
