import { allPages } from '@shared/api/git-paging';
import type { GitProgress, GitStatus } from '@shared/domain/git';
import type { GitOutcome, GuardedAction } from '@shared/domain/git-actions';
import { type ErrorData, toErrorData } from '@shared/errors';
import { computed, inject, type InjectionKey, provide, type Ref, ref, type ShallowRef, shallowRef } from 'vue';
import { t } from '../../locales';
import { may } from '../../ui/abilities';
import type { Resource } from '../../ui/resource';
import { useStored } from '../../ui/stored';
import type { Broker } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { useProjects } from '../projects/store';
import { gitChanges, useLiveGit } from './live';

const PROGRESS_MS = 400;

export const tabs = ['changes', 'history', 'branches', 'remotes', 'worktrees', 'kept'] as const;
export type Tab = (typeof tabs)[number];

export type Dialog =
  | { kind: 'confirm'; action: GuardedAction; hasMoved?: boolean }
  | { kind: 'newBranch'; from?: string }
  | { kind: 'target'; of: 'reset' | 'rebase' }
  | { kind: 'remote'; name?: string; url?: string }
  | { kind: 'trust' };

export interface Notice extends Partial<GitOutcome> {
  text: string;
  isWarning?: boolean;
}

/** What the parts of the Git place share. */
export interface Desk {
  projectId: string;
  status: Resource<GitStatus>;
  isWritable: Readonly<Ref<boolean>>;
  tab: Ref<Tab>;
  /** The next commit's. */
  message: Ref<string>;
  /** The branch or tag whose history is shown; empty for the current one. */
  historyOf: Ref<string>;
  dialog: ShallowRef<Dialog | null>;
  notice: ShallowRef<Notice | null>;
  error: ShallowRef<ErrorData | null>;
  job: ShallowRef<(GitProgress & { label: string }) | null>;
  /** For what is over at once. Several may be under way. */
  act(work: (broker: Broker) => Promise<Notice | null>): Promise<void>;
  /** For what may take long: one at a time, with its progress. */
  run(label: string, work: (broker: Broker) => Promise<Notice | null>): Promise<void>;
  confirm(action: GuardedAction): void;
  fetch(remote?: string): Promise<void>;
  switchTo(name: string): Promise<void>;
}

const key: InjectionKey<Desk> = Symbol('git');

function useWholeStatus(projectId: string): Resource<GitStatus> {
  let last: { firstPage: string; whole: GitStatus } | undefined;
  return useLiveGit(
    async (broker) => {
      const first = await broker.call('git.status', { projectId });
      const firstPage = JSON.stringify(first);
      // The same object, so that a look that finds nothing new draws nothing.
      if (last?.firstPage === firstPage) return last.whole;
      const pages = await allPages(first, (cursor) => broker.call('git.status', { projectId, cursor }));
      last = { firstPage, whole: { ...first, files: pages.flatMap(({ files }) => files) } };
      return last.whole;
    },
    () => projectId,
  );
}

export function provideDesk(projectId: string): Desk {
  const [{ broker }, projects] = [useConnection(), useProjects()];
  const desk: Desk = {
    projectId,
    status: useWholeStatus(projectId),
    isWritable: computed(() => may('edit') && projects.find(projectId)?.trust !== 'read-only'),
    tab: useStored<Tab>(`git.tab.${projectId}`, 'changes'),
    message: useStored(`git.message.${projectId}`, ''),
    historyOf: ref(''),
    dialog: shallowRef(null),
    notice: shallowRef(null),
    error: shallowRef(null),
    job: shallowRef(null),
    async act(work) {
      desk.error.value = desk.notice.value = null;
      try {
        desk.notice.value = await work(broker);
      } catch (error) {
        desk.error.value = toErrorData(error);
      }
      // A failure may have changed something too.
      gitChanges.value++;
    },
    async run(label, work) {
      if (desk.job.value) return;
      desk.job.value = { label, line: '', percent: null };
      async function follow(): Promise<void> {
        const progress = await broker.call('git.progress', { projectId }).catch(() => null);
        if (progress && desk.job.value?.label === label) desk.job.value = { label, ...progress };
      }
      const timer = setInterval(() => void follow(), PROGRESS_MS);
      await desk.act(work);
      clearInterval(timer);
      desk.job.value = null;
    },
    confirm: (action) => void (desk.dialog.value = { kind: 'confirm', action }),
    fetch: (remote) =>
      desk.run(t('git.fetching'), async () => ({
        text: t('git.fetched', await broker.call('git.fetch', { projectId, remote })),
      })),
    switchTo: (name) =>
      desk.run(t('git.switching', { name }), async () => ({
        ...(await broker.call('git.switch', { projectId, name })),
        text: t('git.switched', { name }),
      })),
  };
  provide(key, desk);
  return desk;
}

export function useDesk(): Desk {
  return inject(key) as Desk;
}

export const shortId = (id: string): string => id.slice(0, 7);

/** As a person would say it. */
export function nameOf(revision: string): string {
  return /^[\da-f]{40,}$/.test(revision) ? shortId(revision) : revision.replace(/^refs\/\w+\//, '');
}
