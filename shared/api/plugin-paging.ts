import type { PluginFile } from '../domain/plugin';
import type { Remote } from '../rpc/peer';
import type { BrokerProtocol } from '.';
import { readList } from './paging';

export function readPluginFiles(broker: Remote<BrokerProtocol>, previewId: string): Promise<PluginFile[]> {
  return readList('files', (offset) => broker.call('plugins.files', { previewId, offset }));
}
