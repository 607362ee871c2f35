import type { BrokerProtocol } from '@shared/api';
import type { Task } from '@shared/domain/task';
import type { Params } from '@shared/rpc/peer';
import type { Resource } from '../../ui/resource';
import { type Broker, useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { useTasks } from '../tasks/store';

export type Approval = Pick<Params<BrokerProtocol, 'tasks.approve'>, 'base' | 'allow'>;

export const groupAddress = ({ id }: { id: string }): string => `/groups/${id}`;

/** Keeps what `load` gives of groups current. A group follows from its tasks, of which `matters` picks those to watch. */
export function useFetchedGroups<Value>(
  matters: (task: Task) => boolean,
  load: (broker: Broker) => Promise<Value>,
): Resource<Value> {
  const tasks = useTasks();
  const members = (): string =>
    tasks.newestFirst
      .filter((task) => task.group !== null && matters(task))
      .map(({ id, sequence }) => `${id}:${sequence}`)
      .join();
  const resource = useFetched(load, members);
  const reload = (): void => void resource.reload();
  useConnection().listen({ groupChanged: reload, landingChanged: reload });
  return resource;
}
