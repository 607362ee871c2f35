import type { RouteLocationRaw } from 'vue-router';
import type { Place, Where } from '../search/store';

/** Where the editor shows a file, of the checkout or of a task. */
export function codeAddress({ projectId, taskId }: Where, place?: Place): RouteLocationRaw {
  return { path: `/projects/${projectId}/code`, query: { task: taskId, ...place } };
}
