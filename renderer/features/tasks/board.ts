import type { Standing, TaskOrder } from '@shared/domain/task-board';
import type { TaskMode } from '@shared/domain/vocabulary';
import type { RouteLocationRaw } from 'vue-router';

/** The board's filters are in its address, so that Back, a reload and a link all keep them. */
export interface BoardQuery {
  q?: string;
  status?: Standing;
  project?: string;
  mode?: TaskMode;
  order?: TaskOrder;
}

export function boardAddress(query: BoardQuery = {}): RouteLocationRaw {
  return { path: '/tasks', query: { ...query } };
}
