import type { BrokerProtocol } from '@shared/api';
import { readAsset } from '@shared/api/asset-paging';
import { exportName } from '@shared/domain/asset-terms';
import type { Result } from '@shared/rpc/peer';
import { locale, messages } from '../../locales';
import { download } from '../../ui/download';
import type { Broker } from '../connection/fetched';

export type Copy = Result<BrokerProtocol, 'assets.prepare'>;

function dotted(tree: object, prefix = ''): [name: string, text: string][] {
  return Object.entries(tree).flatMap(([name, value]: [string, string | object]): [string, string][] =>
    typeof value === 'string' ? [[prefix + name, value]] : dotted(value, `${prefix}${name}.`),
  );
}

/** Has the broker write the masked copy, in the window's language. */
export function prepareCopy(broker: Broker, taskId: string, name: string): Promise<Copy> {
  const { report, assetWords: asset } = messages[locale.value];
  return broker.call('assets.prepare', { taskId, name, words: Object.fromEntries(dotted({ report, asset })) });
}

/** Stops after the part that reaches `maxBytes`. */
export async function readCopy(
  broker: Broker,
  taskId: string,
  name: string,
  { maxBytes = Infinity, onProgress }: { maxBytes?: number; onProgress?: (bytes: number) => void },
): Promise<Blob> {
  const parts: Blob[] = [];
  let bytes = 0;
  for await (const chunk of readAsset(broker, taskId, name)) {
    // The browser keeps a blob's bytes outside the page, and on disk when they are many.
    parts.push(new Blob([chunk]));
    bytes += chunk.length;
    onProgress?.(bytes);
    if (bytes >= maxBytes) break;
  }
  return new Blob(parts);
}

export async function exportAsset(
  broker: Broker,
  taskId: string,
  name: string,
  tellShare?: (share: number) => void,
): Promise<void> {
  const { bytes } = await prepareCopy(broker, taskId, name);
  const content = await readCopy(broker, taskId, name, { onProgress: (read) => tellShare?.(read / bytes) });
  download(exportName(taskId, name), [content]);
}
