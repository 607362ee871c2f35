import { defineStore } from 'pinia';
import { computed, ref, shallowRef } from 'vue';
import { useRoute, useRouter } from 'vue-router';
import { useTasks } from '../tasks/store';

/** The project's files or, with a task, that task's. */
export interface Where {
  projectId: string;
  taskId?: string;
}

/** A file, and what to point out in it. */
export interface Place {
  path: string;
  line?: number;
  endLine?: number;
  column?: number;
  length?: number;
}

export type QuickKind = 'file' | 'symbol';

export function searchAddress({ projectId, taskId }: Where): string {
  return `/projects/${projectId}/search${taskId ? `?task=${encodeURIComponent(taskId)}` : ''}`;
}

export const useFinder = defineStore('finder', () => {
  const [route, router, tasks] = [useRoute(), useRouter(), useTasks()];
  /** What the search page previews. */
  const shown = shallowRef<Place | null>(null);
  const quickKind = ref<QuickKind | null>(null);

  /** The files that the present page is about, if any. */
  const where = computed((): Where | null => {
    const { projectId, taskId } = route.params;
    if (typeof projectId === 'string') {
      return { projectId, taskId: typeof route.query.task === 'string' ? route.query.task : undefined };
    }
    const task = tasks.find(String(taskId));
    return task ? { projectId: task.projectId, taskId: task.id } : null;
  });

  async function open(place: Place): Promise<void> {
    quickKind.value = null;
    shown.value = place;
    if (where.value) await router.push(searchAddress(where.value));
  }

  return { where, shown, quickKind, open };
});
