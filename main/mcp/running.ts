// The servers that run. Only in memory, as none outlives its broker.
import type { Image } from '@shared/domain/conversation';
import type { Instance } from './instance';

/** Those that the user has started, by the server's id. */
export const started = new Map<string, Instance>();

export interface TaskServers {
  /** By the server's id. One that could not start stays, so that each turn does not wait for it again. */
  instances: Map<string, Instance>;
  /** From results, for the model's next request. */
  images: Image[];
}

/** By the task's id. */
export const ofTasks = new Map<string, TaskServers>();

export function hasMcpServers({ id }: { id: string }): boolean {
  return (ofTasks.get(id)?.instances.size ?? 0) > 0;
}

export function taskInstancesOf({ id }: { id: string }): Instance[] {
  return [...ofTasks.values()].flatMap(({ instances }) => instances.get(id) ?? []);
}

export async function stopMcpServers({ id }: { id: string }): Promise<void> {
  const instances = [...(ofTasks.get(id)?.instances.values() ?? [])];
  ofTasks.delete(id);
  await Promise.all(instances.map((instance) => instance.stop()));
}

export async function stopStarted({ id }: { id: string }): Promise<void> {
  const instance = started.get(id);
  started.delete(id);
  await instance?.stop();
}

/** The tasks' own of one server, except in those for which `keeps` holds. */
export async function stopInTasks(id: string, keeps: (instance: Instance) => boolean = () => false): Promise<void> {
  const ending = [...ofTasks.values()].flatMap(({ instances }) => {
    const instance = instances.get(id);
    return instance && !keeps(instance) && instances.delete(id) ? instance.stop() : [];
  });
  await Promise.all(ending);
}

/** For a project that is no longer trusted for commands: its tasks' servers, and those from its repository. */
export async function stopInProject(projectId: string): Promise<void> {
  const isElsewhere = ({ placement }: Instance): boolean => placement.projectId !== projectId;
  const users = [...started.values()].filter((instance) => !isElsewhere(instance));
  const ids = new Set([...ofTasks.values()].flatMap(({ instances }) => [...instances.keys()]));
  await Promise.all([
    ...users.map(({ placement }) => stopStarted(placement.server)),
    ...[...ids].map((id) => stopInTasks(id, isElsewhere)),
  ]);
}
