import type { ModelDraft } from '@shared/api/models';
import { defineStore } from 'pinia';
import { computed } from 'vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';

export const useModels = defineStore('models', () => {
  const { broker } = useConnection();
  const overview = useFetched(() => broker.call('models.overview', {}));
  const isMissing = computed(() => overview.value?.active === null);

  async function save(draft: ModelDraft, name?: string): Promise<void> {
    overview.value = await broker.call('models.save', { draft, name });
  }

  async function use(name: string): Promise<void> {
    overview.value = await broker.call('models.use', { name });
  }

  async function remove(name: string): Promise<void> {
    overview.value = await broker.call('models.remove', { name });
  }

  return { overview, isMissing, save, use, remove };
});
