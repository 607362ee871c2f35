import type { ProjectAccess } from '@shared/domain/access';
import type { Project } from '@shared/domain/project';
import type { TrustLevel } from '@shared/domain/vocabulary';
import { defineStore } from 'pinia';
import { ref, shallowRef, watch } from 'vue';
import { useRouter } from 'vue-router';
import { useAction } from '../../ui/action';
import { desktop } from '../connection/channels';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';

interface TrustQuestion {
  project: Project;
  /** Whether it is asked because a task needs more than the project allows. */
  toEdit: boolean;
  close(): void;
}

type ProjectDialog =
  | { kind: 'create' }
  | { kind: 'import'; projectId?: string }
  | { kind: 'remove'; project: Project; isUnlisted?: boolean };

export const useProjects = defineStore('projects', () => {
  const connection = useConnection();
  const { broker } = connection;
  const router = useRouter();
  const list = useFetched(() => broker.call('projects.list', {}));
  /** Opening that has no dialog to show its failure in: from the host, the native dialog or the recent list. */
  const opening = useAction();
  const isPicking = ref(false);
  const dialog = shallowRef<ProjectDialog | null>(null);
  const trustQuestion = shallowRef<TrustQuestion | null>(null);

  function find(projectId: string): Project | undefined {
    return list.value?.find(({ id }) => id === projectId);
  }

  function remember(project: Project): Project {
    const others = list.value?.filter(({ id }) => id !== project.id) ?? [];
    list.value = [project, ...others].sort((a, b) => b.openedAt.localeCompare(a.openedAt));
    return project;
  }

  async function refresh(projectId: string): Promise<Project> {
    return remember(await broker.call('projects.get', { projectId }));
  }

  async function show(project: Project): Promise<void> {
    const { id } = remember(project);
    isPicking.value = false;
    opening.error = null;
    await router.push(`/projects/${id}`);
  }

  async function open(path: string): Promise<void> {
    await show(await broker.call('projects.open', { path }));
  }

  async function create(request: { parent: string; name: string; git: boolean }): Promise<void> {
    await show(await broker.call('projects.create', request));
  }

  async function remove(projectId: string, withData: boolean, losing?: string): Promise<string[]> {
    const { warnings } = await broker.call('projects.remove', { projectId, withData, losing });
    list.value = list.value?.filter(({ id }) => id !== projectId);
    return warnings;
  }

  async function openOrExplain(path: string): Promise<void> {
    await opening.run(() => open(path));
    // Both pages show the error.
    if (opening.error && router.currentRoute.value.path !== '/projects') await router.push('/');
  }

  async function chooseFolder(): Promise<void> {
    if (!desktop) return void (isPicking.value = true);
    const path = await desktop.chooseFolder();
    if (path !== null) await openOrExplain(path);
  }

  async function trust(projectId: string, level: TrustLevel): Promise<void> {
    remember(await broker.call('projects.trust', { projectId, level }));
  }

  async function setSetupCommand(projectId: string, command: string | null): Promise<void> {
    remember(await broker.call('worktrees.setup', { projectId, command }));
  }

  async function setInPlace(projectId: string, inPlace: boolean): Promise<void> {
    remember(await broker.call('worktrees.inPlace', { projectId, inPlace }));
  }

  /** A list is saved whole, so the change starts from the broker's copy: an approval may have added a rule since. */
  async function changeAccess(
    projectId: string,
    change: (access: ProjectAccess) => Partial<ProjectAccess>,
  ): Promise<void> {
    const { access } = await refresh(projectId);
    remember(await broker.call('access.update', { projectId, changes: change(access) }));
  }

  /** Settles when the dialog closes, whether or not a level was chosen. */
  function askTrust(project: Project, toEdit = false): Promise<void> {
    trustQuestion.value?.close();
    return new Promise((resolve) => {
      const close = (): void => {
        trustQuestion.value = null;
        resolve();
      };
      trustQuestion.value = { project, toEdit, close };
    });
  }

  // A task begun on the command line may be the first sign of its project.
  connection.listen({ task: ({ projectId }) => void (find(projectId) || list.loading || list.reload()) });
  connection.listen({
    event: (event) => void (event.type === 'approval-answered' && event.scope === 'project' && list.reload()),
  });

  watch(
    () => (connection.state === 'connected' ? connection.requestedFolder : null),
    (path) => {
      if (path === null) return;
      connection.requestedFolder = null;
      void openOrExplain(path);
    },
    { immediate: true },
  );

  return {
    list,
    opening,
    isPicking,
    dialog,
    trustQuestion,
    find,
    remember,
    refresh,
    open,
    create,
    remove,
    openOrExplain,
    chooseFolder,
    trust,
    setSetupCommand,
    setInPlace,
    changeAccess,
    askTrust,
  };
});
