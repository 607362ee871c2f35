import { type ErrorData, toErrorData } from '@shared/errors';
import { onScopeDispose, ref, type Ref, shallowRef } from 'vue';
import { t } from '../../locales';
import { useConnection } from '../connection/store';
import { useReferences } from '../conversation/references';
import { saveOutput } from './save-output';
import type { ShellTab, Tab, Tabs } from './tabs';

const NOTICE_MS = 5000;

export interface TerminalActions {
  error: Ref<ErrorData | null>;
  /** What has just been done, or how far it is. */
  notice: Ref<string>;
  isOpening: Ref<boolean>;
  isSaving: Ref<boolean>;
  /** A terminal that runs a program, and that the user wants to close. */
  closing: Ref<{ tab: ShellTab; program: string } | null>;
  /** Those that this window has opened. */
  openedIds: Set<string>;
  /** Shows the failure of `work`. Unlike `useAction` it lets a kill through while a long save is under way. */
  attempt(work: () => unknown): Promise<void>;
  open(taskId: string | undefined, size: { columns: number; rows: number }): Promise<void>;
  kill(tab: ShellTab): Promise<void>;
  close(tab: ShellTab, isConfirmed?: boolean): Promise<void>;
  save(tab: Tab): Promise<void>;
  addToConversation(tab: Tab, text: string): void;
}

export function useTerminalActions(where: { projectId: string; taskId?: string }, tabs: Tabs): TerminalActions {
  const { broker } = useConnection();
  const references = useReferences();
  const { projectId } = where;
  const [notice, isOpening, isSaving] = [ref(''), ref(false), ref(false)];
  const error = shallowRef<ErrorData | null>(null);
  const closing: TerminalActions['closing'] = shallowRef(null);
  const openedIds = new Set<string>();
  let noticeTimer: ReturnType<typeof setTimeout> | undefined;
  onScopeDispose(() => clearTimeout(noticeTimer));

  function tell(text: string): void {
    notice.value = text;
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => (notice.value = ''), NOTICE_MS);
  }

  async function unlessBusy(isBusy: Ref<boolean>, work: () => Promise<void>): Promise<void> {
    if (isBusy.value) return;
    isBusy.value = true;
    await work().finally(() => (isBusy.value = false));
  }

  return {
    ...{ error, notice, isOpening, isSaving, closing, openedIds },
    async attempt(work) {
      error.value = null;
      try {
        await work();
      } catch (cause) {
        error.value = toErrorData(cause);
      }
    },
    open: (taskId, size) =>
      unlessBusy(isOpening, async () => {
        const opened = await broker.call('terminals.open', { projectId, taskId, ...size });
        openedIds.add(opened.id);
        const others = (tabs.listing.value?.terminals ?? []).filter(({ id }) => id !== opened.id);
        tabs.listing.value = { terminals: [...others, opened], mayOpen: true };
        tabs.chosenId.value = opened.id;
        // It takes the place of a listing under way, which would lack the new one.
        void tabs.listing.reload();
      }),
    async kill({ id }) {
      await broker.call('terminals.kill', { terminalId: id });
      await tabs.listing.reload();
    },
    async close(tab, isConfirmed = false) {
      // The tab's own word on its program may be two seconds old.
      const { terminals } = await broker.call('terminals.list', { projectId });
      const present = terminals.find(({ id }) => id === tab.id);
      if (present?.program && !isConfirmed) return void (closing.value = { tab, program: present.program });
      if (present) await broker.call('terminals.close', { terminalId: tab.id });
      await tabs.listing.reload();
    },
    save: (tab) =>
      unlessBusy(isSaving, async () => {
        let isWhole = true;
        await saveOutput(broker, tab, ({ offset, size, hasGap }) => {
          isWhole = !hasGap;
          tell(t('terminals.saving', { percent: Math.min(100, Math.floor((100 * offset) / (size || 1))) }));
        });
        tell(isWhole ? '' : t('terminals.savedInPart'));
      }),
    addToConversation({ title, shell, command }, text) {
      const taskId = where.taskId ?? (shell ?? command).taskId ?? undefined;
      const address = references.add({ projectId, taskId }, { kind: 'output', title: title.slice(0, 80), text });
      tell(t(address.startsWith('/tasks/') ? 'terminals.addedToMessage' : 'terminals.addedToNewTask'));
    },
  };
}
