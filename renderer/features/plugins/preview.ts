import type { PluginPreview, PluginProgress } from '@shared/domain/plugin';
import { type ErrorData, toErrorData } from '@shared/errors';
import { onScopeDispose, shallowReactive } from 'vue';
import { randomId } from '../../ui/random-id';
import { useConnection } from '../connection/store';

const PROGRESS_MS = 300;

export interface Previewing {
  /** Empty while there is none, made or in the making. */
  id: string;
  value: PluginPreview | null;
  progress: PluginProgress | null;
  error: ErrorData | null;
  start(make: (previewId: string) => Promise<PluginPreview>): Promise<void>;
  /** Also stops one that is being made. */
  discard(): void;
}

/** One preview at a time, whose copy is deleted when the component goes. */
export function usePreview(): Previewing {
  const connection = useConnection();

  async function follow(previewId: string): Promise<void> {
    const progress = await connection.broker.call('plugins.progress', { previewId }).catch(() => null);
    if (progress && previewing.id === previewId) previewing.progress = progress;
  }

  const previewing: Previewing = shallowReactive<Previewing>({
    id: '',
    value: null,
    progress: null,
    error: null,
    async start(make) {
      previewing.discard();
      const id = (previewing.id = randomId());
      const timer = setInterval(() => void follow(id), PROGRESS_MS);
      const outcome = await make(id).then(
        (value) => ({ value }),
        (error: unknown) => ({ id: '', error: toErrorData(error) }),
      );
      clearInterval(timer);
      if (previewing.id === id) Object.assign(previewing, outcome);
    },
    discard() {
      // If this is lost, the broker drops the copy with the next previews.
      if (previewing.id) void connection.broker.call('plugins.discard', { previewId: previewing.id }).catch(() => {});
      Object.assign(previewing, { id: '', value: null, progress: null, error: null });
    },
  });
  onScopeDispose(previewing.discard);
  return previewing;
}
