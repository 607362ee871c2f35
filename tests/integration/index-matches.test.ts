// The index may only ever leave out files that cannot match, so ripgrep on the whole folder is the judge.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import type { TextQuery } from '@shared/domain/search';
import { rgPath } from '@vscode/ripgrep';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { indexerOn } from '../support/indexer';

const pieces = [
  ...[
    'cent',
    'Cents',
    'tax_rate',
    'Tax_Rate.cent size',
    'TAX',
    'kelvin',
    '\u212aelvin',
    'ſize',
    'size',
    'straße',
    'STRAẞE',
    'ΟΔΟΣ',
    'οδος',
  ],
  ...[
    'Привет',
    'привет',
    '发票',
    '发',
    'é',
    'e\u0301',
    '😀',
    'a.b(c)',
    '[]',
    ']a',
    '-',
    '&&',
    ' ',
    ' ',
    '_',
    '1',
    '\t',
  ],
];
const piece = fc.constantFrom(...pieces);
const text = fc
  .array(fc.oneof({ weight: 5, arbitrary: piece }, fc.constantFrom('\n', '\r\n')), { maxLength: 25, size: 'max' })
  .map((parts) => parts.join(''));
const content = fc
  .tuple(text, fc.constantFrom('plain', 'plain', 'plain', 'bom', 'utf16', 'broken'), text)
  .map(([one, form, other]) => {
    if (form === 'utf16') return Buffer.from(`\ufeff${one}`, 'utf16le');
    return Buffer.concat([
      Buffer.from(form === 'bom' ? `\ufeff${one}` : one),
      Buffer.from(form === 'broken' ? [0xe9] : []),
      Buffer.from(other),
    ]);
  });
const name = fc
  .tuple(fc.constantFrom('', 'src/', 'src/深 い/'), fc.nat(14))
  .map(([folder, number]) => `${folder}${number}.txt`);

const escaped = piece.map((part) => part.replace(/[.()[\]&-]/g, '\\$&'));
const { regex } = fc.letrec<{ regex: string; atom: string }>((tie) => ({
  regex: fc.array(tie('atom'), { minLength: 1, maxLength: 3 }).map((atoms) => atoms.join('')),
  atom: fc.oneof(
    { maxDepth: 3 },
    { weight: 4, arbitrary: escaped },
    fc.constantFrom(
      '.',
      '.*',
      '\\w+',
      '\\s',
      '\\b',
      '^',
      '$',
      '[cC]',
      '[]a]',
      '[^c]',
      '[a-z&&c]',
      '[[:upper:]]',
      '(?i)',
      '\\x{53d1}',
    ),
    fc
      .tuple(tie('regex'), tie('regex'), fc.constantFrom('', '?', '+', '*', '{2}'))
      .map(([one, other, times]) => `(${one}|${other})${times}`),
    fc.tuple(escaped, fc.constantFrom('?', '+', '{0}', '{0,2}')).map((parts) => parts.join('')),
  ),
}));
const literal = fc
  .tuple(piece, fc.option(piece, { nil: '', freq: 2 }), fc.nat(2))
  .map(([one, other, cut]) => [...(one + other)].slice(cut).join('') || one);
const flags = { ignoreCase: fc.boolean(), wholeWord: fc.constantFrom(false, false, true) };
const query = fc.oneof(
  fc.record({ query: literal, ...flags }),
  fc.record({ query: regex, regex: fc.constant(true), ...flags }),
);

function askRipgrep(root: string, { query, regex, ignoreCase, wholeWord }: TextQuery) {
  const args = [regex ? [] : '-F', ignoreCase ? '-i' : [], wholeWord ? '-w' : []].flat();
  const { stdout } = spawnSync(rgPath, ['--no-config', '--crlf', '--null', '-n', ...args, '-e', query, '.'], {
    cwd: root,
    encoding: 'utf8',
  });
  return [...stdout.matchAll(/\.\/([^\0\n]+)\0(\d+):/g)].map(([, file, line]) => `${file}:${line}`).sort();
}

test("matches are ripgrep's, from the index and from changed files, with edits in between", async () => {
  const seed = Number(process.env.SEARCH_SEED ?? 1);
  const { project, indexer } = await indexerOn({}, { git: false });
  const edits = fc.array(fc.tuple(name, fc.option(content, { freq: 8 })), { minLength: 8, maxLength: 25, size: 'max' });
  const rounds = await fc.sample(fc.tuple(edits, fc.array(query, { minLength: 12, maxLength: 12 })), {
    seed,
    numRuns: 14,
  });
  let matched = 0;
  for (const [round, [changes, queries]] of rounds.entries()) {
    for (const [file, bytes] of changes) {
      if (bytes) project.write(file, bytes);
      else fs.rmSync(project.path(file), { force: true });
    }
    if (round % 4 !== 3) await indexer.update();
    // A task that works in place has the files looked at again, without their being indexed.
    const view = indexer.scope({}, { task: { root: project.root, revision: String(round) } });
    for (const asked of queries) {
      const places = (await indexer.search(asked, view)).map(({ path, line }) => `${path}:${line}`);
      expect(places.sort(), JSON.stringify(asked)).toEqual(askRipgrep(project.root, asked));
      if (places.length > 0) matched++;
    }
  }
  expect(matched).toBeGreaterThan(50);
});

test('columns and lengths count as editors do, and a long line is cut around its match', async () => {
  const { indexer } = await indexerOn({
    'a.txt': '\ufeff发票 😀 total_12 x\r\n',
    'min.js': `${'a;'.repeat(1_000_000)}total_3;`,
  });
  await indexer.update();
  for (const asked of [{ query: 'total_' }, { query: 'total\\w', regex: true }]) {
    expect(await indexer.search(asked)).toEqual([
      { path: 'a.txt', line: 1, column: 7, length: 6, text: '发票 😀 total_12 x' },
      {
        path: 'min.js',
        line: 1,
        column: 2_000_001,
        length: 6,
        text: `${'a;'.repeat(40)}total_3;`,
        textColumn: 1_999_921,
      },
    ]);
  }
  expect(await indexer.search({ query: '(a*)*(a|;)+$x', regex: true })).toEqual([]);
  await expect(indexer.search({ query: 'absent(?=x)', regex: true })).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  expect(await indexer.search({ query: 'total', types: ['JS'] })).toMatchObject([{ path: 'min.js' }]);
  await expect(indexer.search({ query: 'total', types: ['nope'] })).rejects.toThrow('no file type "nope"');
});

test('matches come in order and in bounded pages, and a cancelled search has no more', async () => {
  const names = Array.from({ length: 700 }, (_, file) => `many/${1000 + file}.txt`);
  const { indexer } = await indexerOn(Object.fromEntries(names.map((file) => [file, 'a needle 发\n'.repeat(5)])), {
    git: false,
  });
  const places = (await indexer.search({ query: 'needle' })).map(({ path, line }) => `${path}:${line}`);
  expect(places).toEqual(names.flatMap((file) => [1, 2, 3, 4, 5].map((line) => `${file}:${line}`)));

  const page = await indexer.call('searchText', { scope: indexer.scope(), query: { query: 'needle' }, limit: null });
  expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(64 * 1024);
  await indexer.call('cancelSearch', { cursor: page.next! });
  await expect(indexer.call('moreMatches', { cursor: page.next! })).rejects.toMatchObject({ code: 'CANCELLED' });
});
