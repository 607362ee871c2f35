import type { PluginFile } from '../domain/plugin';
import type { Remote } from '../rpc/peer';
import type { BrokerProtocol } from '.';

export async function readPluginFiles(broker: Remote<BrokerProtocol>, previewId: string): Promise<PluginFile[]> {
  const files: PluginFile[] = [];
  for (let offset: number | null = 0; offset !== null;) {
    const page: { files: PluginFile[]; next: number | null } = await broker.call('plugins.files', {
      previewId,
      offset,
    });
    files.push(...page.files);
    offset = page.next;
  }
  return files;
}
