import type { BrokerProtocol } from '@shared/api';
import { listAllTasks } from '@shared/api/paging';
import { isEvaluationProject } from '@shared/domain/evaluation-terms';
import type { Task } from '@shared/domain/task';
import type { TaskAction } from '@shared/domain/task-status';
import type { Params } from '@shared/rpc/peer';
import { defineStore } from 'pinia';
import { computed, shallowReactive } from 'vue';
import { useRouter } from 'vue-router';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { useProjects } from '../projects/store';

type TaskMethod = (`tasks.${TaskAction | 'get'}` | 'plans.edit') & keyof BrokerProtocol;

export const useTasks = defineStore('tasks', () => {
  const { broker, listen } = useConnection();
  const projects = useProjects();
  const router = useRouter();
  const byId = shallowReactive(new Map<string, Task>());

  /** Replies and notifications can overtake each other, so the newer copy wins and not the later one. */
  function remember(task: Task): Task {
    const known = byId.get(task.id);
    if (known && known.sequence > task.sequence) return known;
    byId.set(task.id, task);
    return task;
  }

  listen({ task: remember });
  const listing = useFetched(async () => (await listAllTasks(broker)).map(remember).length);
  const newestFirst = computed(() =>
    [...byId.values()]
      .filter(({ projectId }) => !isEvaluationProject(projectId))
      .sort((a, b) => (a.createdAt < b.createdAt ? 1 : -1)),
  );

  async function call<Name extends TaskMethod>(method: Name, params: Params<BrokerProtocol, Name>): Promise<Task> {
    return remember((await broker.call(method, params)) as Task);
  }

  async function create(params: Params<BrokerProtocol, 'tasks.create'>): Promise<void> {
    const { id } = remember(await broker.call('tasks.create', params));
    await router.push(`/tasks/${id}`);
  }

  /** A message to an applied task goes on in a new one. */
  async function send(taskId: string, text: string): Promise<void> {
    const { id } = await call('tasks.send', { taskId, text });
    if (id !== taskId) await router.push(`/tasks/${id}`);
  }

  async function startDemo(): Promise<void> {
    const { project, goal } = await broker.call('projects.openDemo', {});
    await create({ projectId: projects.remember(project).id, goal });
  }

  const find = (taskId: string): Task | undefined => byId.get(taskId);
  return { listing, newestFirst, find, remember, call, create, send, startDemo };
});
