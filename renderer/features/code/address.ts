import type { LocationQuery, RouteLocationRaw } from 'vue-router';
import type { Place, Where } from '../search/places';

/** Where the editor shows a file, of the checkout or of a task. */
export function codeAddress({ projectId, taskId }: Where, place?: Place): RouteLocationRaw {
  const { path, line, column, length } = place ?? {};
  return { path: `/projects/${projectId}/code`, query: { task: taskId, path, line, column, length } };
}

export function placeIn(query: LocationQuery): Place | null {
  const path = typeof query.path === 'string' ? query.path.replace(/^(\.\/)+/, '') : '';
  const numberOf = (name: string): number | undefined =>
    /^[1-9]\d{0,8}$/.test(String(query[name])) ? Number(query[name]) : undefined;
  return path ? { path, line: numberOf('line'), column: numberOf('column'), length: numberOf('length') } : null;
}
