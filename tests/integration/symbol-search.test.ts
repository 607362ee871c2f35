import fs from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { indexerOn, startIndexer } from '../support/indexer';
import type { Files } from '../support/project';

type Indexer = Awaited<ReturnType<typeof startIndexer>>;

const numbered = (count: number, line: (n: number) => string) => Array.from({ length: count }, (_, n) => line(n));

async function places(indexer: Indexer, query: string, limit = 20, scope = indexer.scope()) {
  const found = await indexer.call('findSymbols', { scope, query, limit });
  return found.map(({ path, line, name }) => `${path}:${line} ${name}`);
}

/** A file that was written a moment before it was indexed is pending once more when the watcher reports it. */
function indexUntil(indexer: Indexer, symbols: number) {
  return expect.poll(() => indexer.update(), { timeout: 120_000 }).toMatchObject({ symbols });
}

function storedIds(indexer: Indexer) {
  const database = new Database(path.join(indexer.scope().project.folder, 'symbols.db'), { readonly: true });
  const ids = database.prepare('SELECT id FROM contents').pluck().all();
  database.close();
  return ids;
}

const files: Files = {
  'a.yml': 'total: 1\n',
  'a/total.test.js': 'export function total() {}\n',
  'b/total.h': 'int total(void);\n',
  'c/local.js': 'function total() {}\nfunction subtotals() {}\nfunction grandTotal() {}\n',
  'd/shop.js': 'export class Total {\n  totalOf() {}\n}\nexport function total() {}\napp.get("/cart/:id", show);\n',
  'e/copy.js': 'export const 发票 = 1;\n',
  'e/original.js': 'export const 发票 = 1;\n',
  'registers.h': numbered(3000, (n) => `#define REG_${n}_MASK ${n}`).join('\n'),
  'secrets.env.js': 'export function total() {}\n',
};

test('the best definition comes first, the same before and after indexing, and hidden files stay hidden', async () => {
  const { indexer } = await indexerOn(files);
  const scope = indexer.scope();
  scope.patterns = { ...scope.patterns, forbidden: ['secrets.*'] };
  const best = [
    'd/shop.js:4 total',
    'c/local.js:1 total',
    'b/total.h:1 total',
    'a/total.test.js:1 total',
    'd/shop.js:1 Total',
    'd/shop.js:2 totalOf',
    'a.yml:1 total',
    'c/local.js:2 subtotals',
    'c/local.js:3 grandTotal',
  ];
  const answers = {
    total: best,
    'Total.totalOf': ['d/shop.js:2 totalOf'],
    ndTot: ['c/local.js:3 grandTotal'],
    'GET /cart': ['d/shop.js:5 GET /cart/:id'],
    发: ['e/copy.js:1 发票', 'e/original.js:1 发票'],
    reg_2999_mask: ['registers.h:3000 REG_2999_MASK'],
    REG_2999: ['registers.h:3000 REG_2999_MASK'],
    '"(* AND': [],
    ' ': [],
  };
  for (const isIndexed of [false, true]) {
    if (isIndexed) await indexUntil(indexer, 3013);
    for (const [query, found] of Object.entries(answers))
      expect(await places(indexer, query, 20, scope), `${query}, ${isIndexed}`).toEqual(found);
    expect(await places(indexer, 'total', 2, scope)).toEqual(best.slice(0, 2));
  }

  const pages = [await indexer.call('outline', { scope, path: 'registers.h', offset: 0 })];
  const symbols = () => pages.flatMap((page) => page.symbols);
  while (pages.at(-1)!.truncated)
    pages.push(await indexer.call('outline', { scope, path: 'registers.h', offset: symbols().length }));
  expect(symbols().map(({ name }) => name)).toEqual(numbered(3000, (n) => `REG_${n}_MASK`));
  expect(Math.max(...pages.map((page) => JSON.stringify(page).length))).toBeLessThan(64 * 1024);

  const tool = (query: string) => indexer.call('runTool', { scope, name: 'search_symbols', args: { query } });
  expect(await tool('totalOf')).toBe('d/shop.js:2: method totalOf in Total');
  expect(await tool('./d/shop.js')).toBe(
    'd/shop.js, by line:\n1-3 class Total (exported)\n  2 method totalOf (exported)\n4 function total (exported)\n5 route GET /cart/:id',
  );
  expect(await tool('REG_')).toMatch(/^(?:.*\n){40}\[The best 40/);
  expect(await tool('registers.h')).toMatch(/\[250 of 3000 symbols/);
  expect(await tool('nothing')).toMatch(/^No definitions.*search_text/);
  expect(await tool('secrets.env.js')).toMatch(/^No such file/);
});

test('the store parses a content once, follows edits, forgets in time, and is built again when damaged', async () => {
  const notes = numbered(700, (n) => `notes/${n}.md`);
  const { project, indexer } = await indexerOn({
    'a.py': 'def first(): pass\n',
    ...Object.fromEntries(notes.map((note, n) => [note, `# Note ${n}\n`])),
  });
  await indexUntil(indexer, 701);
  project.write('a.py', 'def second(): pass\n');
  await indexUntil(indexer, 701);
  expect([await places(indexer, 'first'), await places(indexer, 'second')]).toEqual([[], ['a.py:1 second']]);

  const ids = storedIds(indexer);
  project.write('a.py', 'def first(): pass\n');
  project.write('moved.py', 'def second(): pass\n');
  await indexUntil(indexer, 702);
  expect(storedIds(indexer)).toEqual(ids);
  expect(await places(indexer, 'second')).toEqual(['moved.py:1 second']);

  fs.rmSync(path.join(project.root, 'notes'), { recursive: true });
  project.write('new.md', '# New\n');
  await indexUntil(indexer, 3);
  expect(storedIds(indexer).length).toBeLessThan(300);
  expect(await places(indexer, 'Note')).toEqual([]);

  const database = new Database(path.join(indexer.scope().project.folder, 'symbols.db'));
  database.exec("UPDATE outlines SET packed = x'00'").close();
  expect(await places(indexer, 'first')).toEqual(['a.py:1 first']);
  await indexUntil(indexer, 3);
});

test('minified, deeply nested, unfinished and enormous files stop nothing', async () => {
  const { indexer } = await indexerOn({
    'bundle.js': 'function minified(){};'.repeat(90_000),
    'deep.js': `function beforeDepth() {}\nx = ${'[\n'.repeat(30_000)}`,
    'deep.json': `{"outer":${'['.repeat(100_000)}`,
    'open.c': `int unclosed(void) {\n  if (x) {\n}\nint afterIt(void) {}\n${'f(\n'.repeat(100_000)}/* `,
    'spaced.c': `int spacedOut(${' '.repeat(500_000)});\n`,
    'wide.h': `#define WIDE ${'"a"/'.repeat(400_000)}\n`,
    // Its tree needs more memory than the parser is given.
    'z1.js': `x = [${'[[[[]]]],\n'.repeat(100_000)}]`,
    'z2.js': 'function survivor() {}\n',
  });
  expect(await indexer.update()).toMatchObject({ state: 'ready', problems: [] });
  for (const name of ['beforeDepth', 'outer', 'afterIt', 'spacedOut', 'survivor'])
    expect(await places(indexer, name), name).toHaveLength(1);
  expect(await places(indexer, 'minified')).toEqual([]);
});
