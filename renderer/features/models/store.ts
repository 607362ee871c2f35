import type { BrokerProtocol } from '@shared/api';
import type { Params } from '@shared/rpc/peer';
import { defineStore } from 'pinia';
import { computed } from 'vue';
import { useFetched } from '../connection/fetched';
import { useConnection } from '../connection/store';

type Change = `models.${'save' | 'edit' | 'use' | 'remove' | 'assign' | 'setRouting'}`;

export const useModels = defineStore('models', () => {
  const { broker } = useConnection();
  const overview = useFetched(() => broker.call('models.overview', {}));
  const isMissing = computed(() => overview.value?.active === null);

  async function change<Name extends Change>(method: Name, params: Params<BrokerProtocol, Name>): Promise<void> {
    overview.value = await broker.call<Change>(method, params);
  }

  return { overview, isMissing, change };
});
