import type { BrokerProtocol } from '@shared/api';
import { listAllTasks } from '@shared/api/paging';
import { isEvaluationProject } from '@shared/domain/evaluation-terms';
import type { Task } from '@shared/domain/task';
import type { TaskAction } from '@shared/domain/task-status';
import type { Params } from '@shared/rpc/peer';
import { defineStore } from 'pinia';
import { computed, shallowReactive, watch } from 'vue';
import { useRouter } from 'vue-router';
import type { Resource } from '../../ui/resource';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { useProjects } from '../projects/store';

type TaskMethod = (`tasks.${TaskAction | 'get'}` | 'plans.edit') & keyof BrokerProtocol;

/** Every list of tasks is worked out again when some arrive, so older ones are not taken in page by page. */
const TASKS_AT_ONCE = 250;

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

  /** Has a value from the first page on, so that thousands of older tasks hold up no list. It loads until the last. */
  const listing: Resource<number> = useFetched(async () => {
    const unlisted = new Map(byId);
    const arrived: Task[] = [];
    let cursor: string | undefined;
    do {
      const page = await broker.call('tasks.list', { cursor });
      const isFirst = cursor === undefined;
      cursor = page.next ?? undefined;
      if (arrived.push(...page.tasks) < TASKS_AT_ONCE && !isFirst && cursor !== undefined) continue;
      for (const task of arrived.splice(0)) unlisted.delete(remember(task).id);
      listing.value ??= byId.size;
    } while (cursor !== undefined);
    // They have been deleted, or removed with their project, unless there has been news of them meanwhile.
    for (const [id, task] of unlisted)
      if (byId.get(id) === task && !isEvaluationProject(task.projectId)) byId.delete(id);
    return byId.size;
  });

  /** A project takes its tasks with it when it is removed, and brings them along when it is opened again. */
  function followProjects(ids: string[] | undefined, former: string[] | undefined): void {
    if (!ids || !former) return;
    const gone = new Set(former.filter((id) => !ids.includes(id)));
    if (gone.size > 0) for (const task of [...byId.values()]) if (gone.has(task.projectId)) byId.delete(task.id);
    for (const projectId of ids.filter((id) => !former.includes(id)))
      listAllTasks(broker, projectId).then((tasks) => tasks.forEach(remember), listing.reload);
  }
  watch(() => projects.list.value?.map(({ id }) => id), followProjects);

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

  async function startDemo(): Promise<void> {
    const { project, goal } = await broker.call('projects.openDemo', {});
    await create({ projectId: projects.remember(project).id, goal });
  }

  const find = (taskId: string): Task | undefined => byId.get(taskId);
  return { listing, newestFirst, find, remember, call, create, startDemo };
});
