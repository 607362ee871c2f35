import { defineStore } from 'pinia';
import { computed, ref, shallowRef } from 'vue';
import { useRoute, useRouter } from 'vue-router';
import { codeAddress } from '../code/address';
import { useTasks } from '../tasks/store';
import type { Place, Where } from './places';

export type { Place, Where };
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
    const { projectId, taskId, groupId } = route.params;
    if (typeof projectId === 'string') {
      return { projectId, taskId: typeof route.query.task === 'string' ? route.query.task : undefined };
    }
    if (typeof groupId === 'string') {
      // The address may hold only a prefix of the id.
      const member = tasks.newestFirst.find(({ group }) => group?.id.startsWith(groupId));
      return member ? { projectId: member.projectId } : null;
    }
    const task = tasks.find(String(taskId));
    return task ? { projectId: task.projectId, taskId: task.id } : null;
  });

  /** In the editor. */
  async function open(place: Place): Promise<void> {
    quickKind.value = null;
    if (where.value) await router.push(codeAddress(where.value, place));
  }

  return { where, shown, quickKind, open };
});
