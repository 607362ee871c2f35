import type { DataProgress } from '@shared/api/data';
import { onScopeDispose, ref, type ShallowRef, shallowRef, watch } from 'vue';
import { type Action, useAction } from '../../ui/action';
import { useConnection } from '../connection/store';

const PROGRESS_INTERVAL_MS = 400;

/** Grows whenever stored data has been deleted, so that its size is measured again. */
export const deletions = ref(0);

/** An action whose progress is asked of the broker while it runs. */
export function useDataJob(): { job: Action; progress: ShallowRef<DataProgress | null> } {
  const { broker } = useConnection();
  const job = useAction();
  const progress = shallowRef<DataProgress | null>(null);
  let timer: number | undefined;

  async function look(): Promise<void> {
    const seen = await broker.call('data.progress', {}).catch(() => null);
    if (job.busy && seen) progress.value = seen;
  }

  watch(
    () => job.busy,
    (busy) => {
      clearInterval(timer);
      progress.value = null;
      if (busy) timer = window.setInterval(() => void look(), PROGRESS_INTERVAL_MS);
    },
  );
  onScopeDispose(() => clearInterval(timer));
  return { job, progress };
}
