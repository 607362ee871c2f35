import type { BrokerProtocol } from '@shared/api';
import { toErrorData } from '@shared/errors';
import type { Remote } from '@shared/rpc/peer';
import { shallowReactive, watch, type WatchSource } from 'vue';
import type { Resource } from '../../ui/resource';
import { useConnection } from './store';

export type Broker = Remote<BrokerProtocol>;

/** Fetches from the broker now, after each reconnection, and when one of `sources` changes. The last request wins. */
export function useFetched<Value>(
  load: (broker: Broker) => Promise<Value>,
  ...sources: WatchSource[]
): Resource<Value> {
  const connection = useConnection();
  let latest = 0;
  let latestFetch = Promise.resolve();

  async function fetchAs(own: number): Promise<void> {
    resource.loading = true;
    const outcome = await load(connection.broker).then(
      (value) => ({ value, error: null }),
      // The banner tells of a lost connection, and the next one fetches again.
      (error: unknown) => (connection.state === 'connected' ? { error: toErrorData(error) } : {}),
    );
    if (own !== latest) return latestFetch;
    Object.assign(resource, outcome, { loading: false });
  }

  const resource: Resource<Value> = shallowReactive<Resource<Value>>({
    value: undefined,
    error: null,
    loading: false,
    reload: () => (latestFetch = fetchAs(++latest)),
  });

  watch([() => connection.generation, ...sources], () => connection.generation > 0 && resource.reload(), {
    immediate: true,
  });
  return resource;
}
