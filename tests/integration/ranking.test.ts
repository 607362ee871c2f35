import fs from 'node:fs';
import path from 'node:path';
import { defaultWeights, type Weights } from '@shared/domain/ranking';
import { noPatterns } from '@shared/domain/shown-paths';
import type { SimilarChunk } from '@shared/workers/indexer';
import { expect, test } from 'vitest';
import { startBench } from '../support/client';
import { indexerOn } from '../support/indexer';
import { plans, says } from '../support/model-server';
import { type Files, greeter } from '../support/project';

const padding = '# nothing\n'.repeat(60);
const shop = {
  'shop/cart.py': `from .money import halve\n${padding}class Cart:\n    def empty_basket(self):\n        return halve(0)\n${padding}`,
  'shop/money.py': 'def halve(cents):\n    return cents // 2\n',
  'shop/views.py': 'cart.empty_basket()\ncart.empty_basket()\n',
  'shop/ship.go': 'package main\n\nfunc QuoteShipping(cents int) int { return cents }\n',
  'shop/bill.ts': '\uFEFF// 计算发票金额\r\nexport const total = 1;\r\n',
  'tests/test_ship.py': '# The shipping quote, the shipping quote\ndef test_quote_shipping(): pass\n',
  'package.json': '{}',
  '.env': 'SHIPPING_QUOTE=1\n',
};

async function rankerOn(files: Files) {
  const { project, indexer } = await indexerOn(files);
  const rank = (text: string, weights: Partial<Weights> = {}, similar: SimilarChunk[] = [], root = project.root) => {
    const scope = indexer.scope({ root }, { weights: { ...defaultWeights, ...weights } });
    return indexer.call('rankFiles', { scope, text, limit: 200, similar });
  };
  const order = async (...args: Parameters<typeof rank>) => (await rank(...args)).map(({ path }) => path);
  return { project, indexer, rank, order };
}

test('each sign leads to its file and says why, alike before and after indexing', async () => {
  const { indexer, rank, order } = await rankerOn(shop);
  const trace =
    'It crashes\n  File "C:\\App\\Shop\\views.py", line 2, in a\n  File "/srv/shop/money.py", line 2, in halve\n';
  const expected = [
    ['The shipping quote is too high', 'shop/ship.go', 'defines "QuoteShipping"', 3],
    ['Add tests of the shipping quote', 'tests/test_ship.py', 'in its path', 1],
    ['发票金额不对', 'shop/bill.ts', '发票', 1],
    ['`Cart.empty_basket` raises', 'shop/cart.py', 'Defines "Cart", "empty_basket"', 62],
    [`${trace}  File "/lib/other/cart.py", line 9, in c`, 'shop/money.py', 'Is named in the request at line 2', 1],
    ['See shop.views.index', 'shop/views.py', 'Is the module of "shop.views.index"', undefined],
    ['把cents写进package.json里', 'package.json', 'Is named in the request', undefined],
  ] as const;
  const rankAll = () => Promise.all(expected.map(([text]) => rank(text)));
  const unindexed = await rankAll();
  expect(unindexed.map(([first]) => [first?.path, first?.reason, first?.ranges[0]?.line])).toEqual(
    expected.map(([, path, reason, line]) => [path, expect.stringContaining(reason), line]),
  );
  await indexer.update();
  expect(await rankAll()).toEqual(unindexed);

  expect((await rank('empty_basket')).at(-1)).toMatchObject({
    path: 'shop/money.py',
    reason: 'Is imported by shop/cart.py',
  });
  expect(await order('empty_basket', { imports: 0, symbols: 0 })).toEqual(['shop/views.py', 'shop/cart.py']);
  expect(await order('SHIPPING_QUOTE in ./.env')).not.toContain('.env');
  for (const text of ['', ' ?! ', 'zebra']) expect(await rank(text)).toEqual([]);

  const similar = (scale: number) =>
    ['.env', 'shop/money.py', 'shop/bill.ts'].map((path, place) => ({
      path,
      line: 1,
      endLine: 9,
      similarity: scale / (place + 1),
    }));
  const close = await rank('zebra', { imports: 0 }, similar(1));
  expect(close).toMatchObject([
    { path: 'shop/money.py', reason: 'Is close in meaning', ranges: [{ line: 1, endLine: 2 }] },
    { path: 'shop/bill.ts' },
  ]);
  expect(await rank('zebra', { imports: 0 }, similar(0.01))).toEqual(close);
  expect(await rank('zebra', { meaning: 0 }, similar(1))).toEqual([]);
});

test('commits and uncommitted changes decide between equals, and the repository runs nothing', async () => {
  const files = Object.fromEntries(
    ['a', 'b', 'c', 'other'].map((name) => [`app/${name}.js`, name === 'other' ? '' : '// coupon 1']),
  );
  const { project, rank, order } = await rankerOn({ ...files, '.gitattributes': '* filter=own diff=own\n' });
  project.write('app/b.js', '// coupon 2');
  project.commit();
  const [trap, marker] = [path.join(project.scratch, 'trap'), path.join(project.scratch, 'sprung')];
  fs.writeFileSync(trap, `#!/bin/sh\ntouch '${marker}'\n`, { mode: 0o755 });
  for (const name of ['core.fsmonitor', 'filter.own.clean', 'diff.own.textconv']) project.git('config', name, trap);
  project.write('app/c.js', '// coupon 3');
  project.write('app/other.js', '// 4');

  expect(await rank('coupon', {}, [], project.path('app'))).toMatchObject([
    { path: 'c.js', reason: 'Mentions "coupon"; has uncommitted changes' },
    { path: 'b.js', reason: 'Mentions "coupon"; was changed in recent commits' },
    { path: 'a.js', reason: 'Mentions "coupon"' },
  ]);
  expect(await order('coupon', { changes: 0, recency: 0 })).toEqual(['app/a.js', 'app/b.js', 'app/c.js']);
  expect(fs.existsSync(marker)).toBe(false);
});

test('the longest texts are answered, within the size of a reply and the scope', async () => {
  const folder = 'long-folder-name/'.repeat(14);
  const many = Array.from({ length: 220 }, (_, place) => [`${folder}${place}.txt`, 'coupon']);
  const { indexer, rank } = await rankerOn({ ...Object.fromEntries(many), 'vault/coupon.txt': 'coupon' });
  for (const unit of ['a', 'a.', 'a/b ', '::', '<!--', '发', 'aB_(', '\uD800']) {
    const ranked = await rank(`coupon\n${unit.repeat(200_000 / unit.length)}`, { recency: 0, changes: 0 });
    expect(ranked[0]?.path).toBe('vault/coupon.txt');
    expect(JSON.stringify(ranked).length).toBeLessThan(64 * 1024);
  }
  const scope = indexer.scope({}, { patterns: { ...noPatterns, forbidden: ['vault/**'] } });
  const params = { scope, text: 'coupon in vault/coupon.txt', limit: 3, similar: [], withinMs: 600_000 };
  const orientation = await indexer.call('orient', params);
  expect(orientation.files).toHaveLength(3);
  expect(JSON.stringify(orientation)).not.toContain('vault');
});

test('a plan and an analysis open with the ranked files and a map, as data', async () => {
  const { client, model } = await startBench({
    files: { ...greeter, 'lib/sum.js': '' },
    script: { analyst: [says('In greet.js.')], planner: [plans(['greet.js'])] },
  });
  await client.runTask({ mode: 'analyze', goal: 'Why goodbye?' });
  await client.runTask({ mode: 'plan', goal: 'Why goodbye?', approvePlan: false });
  for (const role of ['analyst', 'planner'] as const) {
    const opening = model.requests.find((request) => request.role === role)!.body.messages[1]!.content;
    expect(opening).toMatch(/<data-\w+>\n\.\/ \(4\) .*greet\.js.*\nlib\/ \(1\) sum\.js\n<\/data-/);
    expect(opening).toMatch(/<data-\w+>\n- greet\.js \(lines 1-1\): Mentions "goodbye"\n<\/data-/);
  }
});
