import { waitsForUser } from '@shared/domain/approvals';
import { isEvaluationProject } from '@shared/domain/evaluation-terms';
import type { Task } from '@shared/domain/task';
import { hasFailed } from '@shared/domain/task-board';
import { onScopeDispose, ref, type Ref, shallowRef, watch } from 'vue';
import { useRoute, useRouter } from 'vue-router';
import { t } from '../../locales';
import { desktop } from '../connection/channels';
import { useConnection } from '../connection/store';
import { useProjects } from '../projects/store';
import { useSettings } from '../settings/store';

/** The count in the title tells of the rest. */
const MAX_TOASTS = 3;
/** These pages begin with all that waits. */
const LISTING_PAGES = ['/', '/approvals'];

interface Notices {
  toasts: Ref<Task[]>;
  /** Whether the browser has yet to be asked for system notifications, which it allows only after a click. */
  mayAsk: Ref<boolean>;
  ask(): Promise<void>;
  dismiss(taskId: string): void;
  show(taskId: string): Promise<void>;
}

/** Tells of each task that comes to need the user, until it no longer does or the user has looked at it. */
export function useNotices(): Notices {
  const [route, router, projects, settings] = [useRoute(), useRouter(), useProjects(), useSettings()];
  const toasts = shallowRef<Task[]>([]);
  const inSystem = new Map<string, Notification>();
  /** A waiting task is sent again for each hunk that is rejected, so only a change of status is news. */
  const moved = new Set<string>();
  const permission = (): NotificationPermission => ('Notification' in window ? Notification.permission : 'denied');
  const mayAsk = ref(false);

  function dismiss(taskId: string): void {
    toasts.value = toasts.value.filter(({ id }) => id !== taskId);
    inSystem.get(taskId)?.close();
    inSystem.delete(taskId);
  }

  async function show(taskId: string): Promise<void> {
    dismiss(taskId);
    await router.push(`/tasks/${taskId}`);
  }

  function notifySystem({ id, title, status, projectId }: Task): void {
    const body = [t(`statuses.${status}`), projects.find(projectId)?.name].filter(Boolean).join(' · ');
    // The tag makes one of the notifications that several tabs would show.
    const notification = new Notification(title, { body, tag: id });
    notification.onclick = () => {
      if (desktop) desktop.showWindow();
      else window.focus();
      void show(id);
    };
    inSystem.set(id, notification);
  }

  function isInSight({ id, group }: Task): boolean {
    const { path, params } = route;
    return LISTING_PAGES.includes(path) || params.taskId === id || (group !== null && params.groupId === group.id);
  }

  function hear(task: Task): void {
    if (!moved.delete(task.id)) return;
    dismiss(task.id);
    const wanted = settings.values?.notifications ?? 'off';
    if (wanted === 'off' || isEvaluationProject(task.projectId) || !(waitsForUser(task) || hasFailed(task))) return;
    mayAsk.value = wanted === 'all' && permission() === 'default';
    if (wanted === 'all' && permission() === 'granted' && !document.hasFocus()) notifySystem(task);
    if (!isInSight(task)) toasts.value = [...toasts.value, task].slice(-MAX_TOASTS);
  }

  async function ask(): Promise<void> {
    mayAsk.value = (await Notification.requestPermission()) === 'default';
  }

  useConnection().listen({
    event: ({ type, taskId }) => void (type === 'status-changed' && moved.add(taskId)),
    task: hear,
  });
  watch(
    () => route.path,
    () => {
      dismiss(String(route.params.taskId));
      toasts.value = toasts.value.filter((task) => !isInSight(task));
    },
  );
  onScopeDispose(() => inSystem.forEach((notification) => notification.close()));
  return { toasts, mayAsk, ask, dismiss, show };
}
