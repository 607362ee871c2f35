import type { Remote } from '../rpc/peer';
import type { Asset } from './assets';
import type { BrokerProtocol } from './index';
import { bytesOf } from './terminal-streams';
import type { ModelRequest } from './usage';

type Broker = Remote<BrokerProtocol>;

const REQUESTS_PER_PAGE = 100;

export async function listAllAssets(broker: Broker, taskId: string): Promise<Asset[]> {
  const assets: Asset[] = [];
  let cursor: number | undefined;
  do {
    const page = await broker.call('assets.list', { taskId, cursor });
    assets.push(...page.assets);
    cursor = page.next ?? undefined;
  } while (cursor !== undefined);
  return assets;
}

/** The bytes of a copy that `assets.prepare` has written. */
export async function* readAsset(
  broker: Broker,
  taskId: string,
  name: string,
): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  for (let offset = 0, size = Infinity; offset < size;) {
    const chunk = await broker.call('assets.read', { taskId, name, offset });
    ({ nextOffset: offset, size } = chunk);
    if (chunk.base64) yield bytesOf(chunk.base64);
  }
}

/** A task's requests to models with a number above `after`, in the order in which they ended. */
export async function listRequestsAfter(broker: Broker, taskId: string, after = 0): Promise<ModelRequest[]> {
  const requests: ModelRequest[] = [];
  let before: number | undefined;
  do {
    const page = await broker.call('usage.requests', { taskId, before, limit: REQUESTS_PER_PAGE });
    requests.push(...page.requests.filter(({ number }) => number > after));
    before = page.next ?? undefined;
  } while (before !== undefined && before > after);
  return requests.reverse();
}
