/** Relaying much more at once holds up every other client of the broker. */
export const PAGE_BYTES = 64 * 1024;
/** How many rows to fetch for one page. Most are far smaller than a hundredth of it. */
export const PAGE_ROWS = 100;

/** The leading items that fit in a page, and always the first, so that paging moves on. */
export function fitPage<Item>(items: Item[]): Item[] {
  let bytes = 0;
  const overflow = items.findIndex((item) => (bytes += Buffer.byteLength(JSON.stringify(item))) > PAGE_BYTES);
  return overflow === -1 ? items : items.slice(0, Math.max(overflow, 1));
}

/** `next` is the offset of the following page, if there is one. */
export function pageAt<Item>(all: Item[], offset: number): { items: Item[]; next: number | null } {
  const items = fitPage(all.slice(offset));
  return { items, next: offset + items.length < all.length ? offset + items.length : null };
}
