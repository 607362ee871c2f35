import type { Landing } from '@shared/domain/landing';
import type { RouteLocationRaw } from 'vue-router';

/** The page that picks tasks. It starts with `taskIds` chosen. */
export function pickerAddress(projectId: string, taskIds: string[] = []): RouteLocationRaw {
  return { path: `/projects/${projectId}/landings`, query: { task: taskIds } };
}

export function landingAddress({ projectId, id }: Pick<Landing, 'projectId' | 'id'>): string {
  return `/projects/${projectId}/landings/${id}`;
}
