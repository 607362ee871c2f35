import type { GroupRow } from '../groups/tables';
import type { LandingRow, TaskRow } from '../store/rows';
import type { Tables } from '../store/store';

/** Tasks that a group or a landing ties together. They are shown and rolled back as one, so they go as one. */
export interface LinkedTasks {
  tasks: TaskRow[];
  groups: GroupRow[];
  landings: LandingRow[];
}

export async function findLinkedTasks(tables: Tables, projectId: string): Promise<LinkedTasks[]> {
  const sets = new Map<string, LinkedTasks>();
  for (const task of await tables.tasks.find({ projectId }, { order: { number: 'ASC' } }))
    sets.set(task.id, { tasks: [task], groups: [], landings: [] });

  function join(ids: string[], tie: Partial<LinkedTasks>): void {
    const parts = [...new Set(ids.flatMap((id) => sets.get(id) ?? []))];
    const joined: LinkedTasks = {
      tasks: parts.flatMap(({ tasks }) => tasks),
      groups: [...parts.flatMap(({ groups }) => groups), ...(tie.groups ?? [])],
      landings: [...parts.flatMap(({ landings }) => landings), ...(tie.landings ?? [])],
    };
    for (const { id } of joined.tasks) sets.set(id, joined);
  }

  for (const group of await tables.groups.find({ projectId })) {
    const parts = await tables.groupParts.find({ groupId: group.id });
    const members = parts.flatMap(({ taskId, formerTaskIds }) => [...(taskId ? [taskId] : []), ...formerTaskIds]);
    join([group.planTaskId, ...members], { groups: [group] });
  }
  for (const landing of await tables.landings.find({ projectId })) {
    const members = landing.tasks.map(({ id }) => id);
    join(members, { landings: [landing] });
  }
  return [...new Set(sets.values())];
}
