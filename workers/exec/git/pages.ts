import { createHash } from 'node:crypto';
import { ForgeError } from '@shared/errors';
import type { Page } from '@shared/workers/exec-git';
import { refusal } from './checkout';

/** Leaves room, in a message of 64 KB, for what surrounds the list. */
const PAGE_BYTES = 56 * 1024;

/** As many as fit in one message, and at least one. */
export function fitPage<Item>(items: Item[], maxBytes = PAGE_BYTES): Item[] {
  let bytes = 0;
  const end = items.findIndex((item) => (bytes += Buffer.byteLength(JSON.stringify(item)) + 1) > maxBytes);
  return end === -1 ? items : items.slice(0, Math.max(1, end));
}

/** A cursor names the list that it belongs to, and a place in it. */
export function parseCursor(cursor: string): { list: string; offset: number } {
  const [, list, offset] = /^([\da-f]+):(\d{1,9})$/.exec(cursor) ?? [];
  if (list) return { list, offset: Number(offset) };
  throw new ForgeError('INVALID_INPUT', 'The cursor is not one that an earlier page gave.');
}

export function digest(...parts: (string | Buffer)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part).update('\0');
  return hash.digest('hex').slice(0, 16);
}

/** Holds the newest few answers, whose later pages are about to be asked for. */
export class Recent<Value> {
  private readonly values = new Map<string, Value>();

  constructor(private readonly capacity: number) {}

  get(key: string): Value | undefined {
    return this.values.get(key);
  }

  set(key: string, value: Value): void {
    this.values.delete(key);
    this.values.set(key, value);
    for (const old of [...this.values.keys()].slice(0, -this.capacity)) this.values.delete(old);
  }
}

export function listMoved(): ForgeError {
  return refusal('moved', 'The list changed while it was being read.', 'Start again from the first page.');
}

interface Stamped<Item> {
  stamp: string;
  items: Item[];
}

const stamped = <Item>(items: Item[]): Stamped<Item> => ({ items, stamp: digest(JSON.stringify(items)) });

/** Serves long lists of one kind by the page, and reads each of them once. */
export class PagedLists<Item> {
  private readonly lists = new Recent<Stamped<Item>>(4);

  constructor(private readonly pageBytes = PAGE_BYTES) {}

  async page(key: string, cursor: string | undefined, read: () => Promise<Item[]>): Promise<Page<Item>> {
    const { list, offset } = cursor === undefined ? { list: null, offset: 0 } : parseCursor(cursor);
    const whole = this.lists.get(`${list}${key}`) ?? stamped(await read());
    if (list && list !== whole.stamp) throw listMoved();
    const items = fitPage(whole.items.slice(offset), this.pageBytes);
    const end = offset + items.length;
    if (end >= whole.items.length) return { items, next: null };
    this.lists.set(whole.stamp + key, whole);
    return { items, next: `${whole.stamp}:${end}` };
  }
}
