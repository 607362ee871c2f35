import { allPages } from '@shared/api/file-paging';
import { MAX_ASKED_PATHS } from '@shared/domain/file-terms';
import type { GitMark } from '@shared/domain/files';
import { onScopeDispose, watch } from 'vue';
import type { Resource } from '../../ui/resource';
import { useFetched } from '../connection/fetched';
import { onWindowFocus } from '../connection/polling';
import { useConnection } from '../connection/store';
import { useProjects } from '../projects/store';
import type { Where } from '../search/places';
import { useTasks } from '../tasks/store';
import { useSecrets } from './secrets';
import type { Tabs } from './tabs';
import type { Tree } from './tree';
import { marksByPath } from './tree-rows';

const LOOK_MS = 2000;
/** Git looks at every file, so it is asked less often, unless something on show has changed. */
const LOOKS_BETWEEN_MARKS = 8;

/** Keeps the open folders and the file on show current, and gives git's marks. */
export function useWatching(where: Where, tree: Tree, tabs: Tabs): Resource<Map<string, GitMark>> {
  const connection = useConnection();
  const { broker } = connection;
  const [projects, secrets, tasks] = [useProjects(), useSecrets(), useTasks()];
  const marks = useFetched(
    async () => marksByPath(await allPages((cursor) => broker.call('files.changes', { ...where, cursor }))),
    () => tasks.find(where.taskId ?? '')?.tree,
  );

  let [looks, isLooking] = [0, false];
  async function look(): Promise<void> {
    const { active } = tabs;
    const folders = [...tree.stamps].slice(1 - MAX_ASKED_PATHS);
    const paths = [...folders.map(([folder]) => folder), ...(active ? [active.path] : [])];
    const stamps = await broker.call('files.stamps', { ...where, paths });
    const changed = folders.filter(([, stamp], index) => stamp !== stamps[index]).map(([folder]) => tree.list(folder));
    const { file, error } = active?.state ?? {};
    const isOutdated = file ? file.stamp !== stamps.at(-1) : error?.context.missing && stamps.at(-1);
    if (isOutdated && active && !active.saving.busy) changed.push(active.load());
    if (changed.length > 0 || ++looks % LOOKS_BETWEEN_MARKS === 0) changed.push(marks.reload());
    await Promise.all(changed);
  }

  function lookIfIdle(): void {
    if (isLooking || document.hidden) return;
    isLooking = true;
    // Whatever is wrong shows where the files themselves are loaded.
    void look()
      .catch(() => {})
      .finally(() => (isLooking = false));
  }

  onWindowFocus(() => {
    looks = -1;
    lookIfIdle();
  });
  const timer = setInterval(lookIfIdle, LOOK_MS);
  onScopeDispose(() => clearInterval(timer));

  // Each of these can change whether the file may be saved, or is masked.
  function circumstances(): string {
    const [project, task] = [projects.find(where.projectId), tasks.find(where.taskId ?? '')];
    const isRevealed = secrets.isRevealed(where.projectId, tabs.active?.path ?? '');
    const facts = [project?.trust, project?.access.sensitivePaths, task?.status, task?.excluded.files];
    return JSON.stringify([connection.generation, isRevealed, ...facts]);
  }
  watch([() => tabs.active, circumstances], () => connection.generation > 0 && tabs.active?.load(), {
    immediate: true,
  });
  // A commit takes the file's mark away, and moves its base.
  watch(
    [() => tabs.active, () => marks.value?.get(tabs.active?.path ?? ''), () => connection.generation],
    () => connection.generation > 0 && tabs.active?.loadBase(),
    { immediate: true },
  );
  watch(
    () => tabs.active?.saving.busy,
    (isSaving, wasSaving) => wasSaving && !isSaving && marks.reload(),
  );
  return marks;
}
