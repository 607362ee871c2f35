import type { Page } from '../domain/files';
import type { Remote } from '../rpc/peer';
import type { BrokerProtocol } from './index';

/** Stops after the page that goes past `limit`. */
export async function allPages<Item>(
  read: (cursor?: string) => Promise<Page<Item>>,
  limit = Infinity,
): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await read(cursor);
    items.push(...page.items);
    cursor = page.next ?? undefined;
  } while (cursor !== undefined && items.length <= limit);
  return items;
}

export async function wholeText(
  broker: Remote<BrokerProtocol>,
  { text, next }: { text: string; next: string | null },
): Promise<string> {
  if (next === null) return text;
  return text + (await allPages((cursor = next) => broker.call('files.text', { cursor }))).join('');
}
