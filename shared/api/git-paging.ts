/** Every page of a list, from the first one on. */
export async function allPages<Page extends { next: string | null }>(
  first: Page,
  fetch: (cursor: string) => Promise<Page>,
): Promise<Page[]> {
  const pages = [first];
  for (let page = first; page.next !== null;) pages.push((page = await fetch(page.next)));
  return pages;
}

export async function allItems<Item>(
  fetch: (cursor?: string) => Promise<{ items: Item[]; next: string | null }>,
): Promise<Item[]> {
  return (await allPages(await fetch(), fetch)).flatMap(({ items }) => items);
}
