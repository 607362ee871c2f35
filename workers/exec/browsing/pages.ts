import { randomUUID } from 'node:crypto';
import type { Page } from '@shared/domain/files';
import { ForgeError } from '@shared/errors';

const PAGE_BYTES = 60_000;
/** A reader asks for the next page at once, so one that has not by now has gone. */
const KEEP_MS = 60_000;
/** A character takes three bytes at most, so a piece fits in a page. */
const PIECE_LENGTH = 19_000;

const waiting = new Map<string, { items: unknown[]; start: number; timer: NodeJS.Timeout }>();

/** The rest waits in memory, so that all pages are of one moment. */
export function firstPage<Item>(items: Item[], start = 0): Page<Item> {
  let end = start;
  for (let bytes = 0; end < items.length; end++) {
    bytes += Buffer.byteLength(JSON.stringify(items[end])) + 1;
    if (bytes > PAGE_BYTES && end > start) break;
  }
  const next = end < items.length ? randomUUID() : null;
  if (next) waiting.set(next, { items, start: end, timer: setTimeout(() => waiting.delete(next), KEEP_MS).unref() });
  return { items: items.slice(start, end), next };
}

export function laterPage<Item>(cursor: string): Page<Item> {
  const rest = waiting.get(cursor);
  if (!rest)
    throw new ForgeError('INVALID_INPUT', 'The page has expired.', { detail: 'Try again.', recoverable: true });
  clearTimeout(rest.timer);
  waiting.delete(cursor);
  return firstPage(rest.items as Item[], rest.start);
}

export async function paged<Item>(cursor: string | undefined, list: () => Promise<Item[]>): Promise<Page<Item>> {
  return cursor === undefined ? firstPage(await list()) : laterPage(cursor);
}

export function startOfText(text: string): { text: string; next: string | null } {
  const pieces = Array.from({ length: Math.ceil(text.length / PIECE_LENGTH) }, (_, index) =>
    text.slice(index * PIECE_LENGTH, (index + 1) * PIECE_LENGTH),
  );
  const { items, next } = firstPage(pieces);
  return { text: items.join(''), next };
}
