import { isEvaluationProject } from '@shared/domain/evaluation-terms';
import { watch } from 'vue';
import { type RouteLocationNormalizedLoaded, useRouter } from 'vue-router';
import type { Broker } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { useLayout } from './layout';

const succeeds = (call: Promise<unknown>): Promise<boolean> => call.then(Boolean, () => false);

/** The nearest address that still names something, or null if this one does. */
async function substituteFor(broker: Broker, route: RouteLocationNormalizedLoaded): Promise<string | null> {
  const { projectId: named, taskId, groupId, landingId } = route.params as Record<string, string | undefined>;
  if (groupId) return (await succeeds(broker.call('groups.get', { groupId }))) ? null : '/';
  const projectId = taskId ? (await broker.call('tasks.get', { taskId })).projectId : named;
  if (!projectId || isEvaluationProject(projectId)) return null;
  if (!(await broker.call('projects.list', {})).some(({ id }) => id === projectId)) return '/';
  if (landingId && !(await succeeds(broker.call('landing.get', { landingId })))) return `/projects/${projectId}`;
  const { task } = route.query;
  return typeof task === 'string' && !(await succeeds(broker.call('tasks.get', { taskId: task }))) ? route.path : null;
}

/** What the window showed last may have been deleted or removed since. Nobody asked for it, so that is no error. */
export function useRestoring(): void {
  const [connection, layout, router] = [useConnection(), useLayout(), useRouter()];
  watch(
    () => layout.isRestoring && connection.state === 'connected' && router.currentRoute.value,
    async (route) => {
      if (!route) return;
      const substitute = await substituteFor(connection.broker, route).catch(() => '/');
      if (connection.state !== 'connected') return;
      if (substitute && router.currentRoute.value === route) await router.replace(substitute);
      layout.isRestoring = false;
    },
    { immediate: true },
  );
}
