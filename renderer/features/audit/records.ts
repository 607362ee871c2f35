import type { AuditFilter, AuditRecord } from '@shared/domain/audit';
import type { AuditDecision, AuditKind } from '@shared/domain/audit-terms';
import { computed, type Ref } from 'vue';
import { type Action, useAction } from '../../ui/action';
import type { Resource } from '../../ui/resource';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';
import { useSettled } from '../search/settled';

/** A search may read the whole log, so it waits for a pause in typing. */
const TYPING_PAUSE_MS = 250;

export interface Choices {
  kind: AuditKind | 'all';
  decision: AuditDecision | 'all';
  text: string;
}

interface Records {
  /** All that is shown so far. */
  page: Resource<{ records: AuditRecord[]; next: string | null }>;
  isFiltered: Ref<boolean>;
  loadingOlder: Action;
  showOlder(): Promise<boolean>;
}

export function useRecords(choices: Choices, task: Ref<string | undefined>): Records {
  const { broker } = useConnection();
  const text = useSettled(() => choices.text.trim(), TYPING_PAUSE_MS);
  const filter = computed<AuditFilter>(() => ({
    kind: choices.kind === 'all' ? undefined : choices.kind,
    decision: choices.decision === 'all' ? undefined : choices.decision,
    text: text.value,
    task: task.value,
  }));
  const page = useFetched(() => broker.call('audit.list', filter.value), filter);
  const loadingOlder = useAction();

  async function addOlder(): Promise<void> {
    const shown = page.value;
    if (!shown?.next || page.loading) return;
    const { records, next } = await broker.call('audit.list', { ...filter.value, cursor: shown.next });
    if (page.value === shown) page.value = { records: [...shown.records, ...records], next };
  }

  return {
    page,
    isFiltered: computed(() => Object.values(filter.value).some(Boolean)),
    loadingOlder,
    showOlder: () => loadingOlder.run(addOlder),
  };
}
