import type { ModelJob } from '@shared/api/models';
import type { ModelCheck } from '@shared/domain/model-check';
import { hasCode } from '@shared/errors';
import { defineStore } from 'pinia';
import { ref, shallowRef } from 'vue';
import { randomId } from '../../ui/random-id';
import { useConnection } from '../connection/store';
import { useModels } from './store';

const POLL_MS = 400;

/** Pulls and checks go on when their page is left, and also show where the command line began them. */
export const useModelJobs = defineStore('modelJobs', () => {
  const { broker } = useConnection();
  const models = useModels();
  const running = shallowRef<ModelJob[]>([]);
  /** Counts the pulls that have ended. */
  const pulled = ref(0);
  let awaited = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  /** Goes on for as long as any job runs. */
  async function follow(): Promise<void> {
    const now = await broker.call('models.jobs', {}).catch(() => []);
    const ended = running.value.filter(({ id }) => !now.some((job) => job.id === id));
    running.value = now;
    if (ended.some(({ kind }) => kind === 'pull')) pulled.value++;
    if (ended.some(({ kind }) => kind === 'check')) void models.overview.reload();
    clearTimeout(timer);
    if (now.length > 0 || awaited > 0) timer = setTimeout(() => void follow(), POLL_MS);
  }

  /** Null where the user cancelled it. */
  async function run<Value>(start: (jobId: string) => Promise<Value>): Promise<Value | null> {
    awaited++;
    const work = start(randomId());
    void follow();
    try {
      return await work;
    } catch (error) {
      if (hasCode(error, 'CANCELLED')) return null;
      throw error;
    } finally {
      awaited--;
      await follow();
    }
  }

  async function pull(model: string, baseUrl: string): Promise<boolean> {
    const result = await run((jobId) => broker.call('models.pull', { jobId, model, baseUrl }));
    pulled.value++;
    return result !== null;
  }

  async function check(name?: string): Promise<ModelCheck | null> {
    const result = await run((jobId) => broker.call('models.check', { jobId, name }));
    await models.overview.reload();
    return result?.check ?? null;
  }

  return { running, pulled, follow, pull, check };
});
