import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { cliPath, createWorkbench } from '../support/workbench';

const files = {
  'src/invoice.ts': "import './tax';\nexport class Invoice {\n  total() {} // --force \u001b[2J\n}\n",
  'src/TaxRate.ts': 'export const totals = 1;\n',
  'src/syntax/rate.ts': '',
  'tax/notes.md': '',
  'docs/U\u0308ber 发票.md': '',
  'many.txt': 'a needle in a line\n'.repeat(20_000),
  'logo.png': new Uint8Array([137, 80, 0, 1]),
};

test('the command line finds text, files and symbols, and sets what the index holds', async () => {
  const bench = await createWorkbench(onTestFinished, { files, trust: null });
  const { run, json } = bench;

  expect(await run(['search', '-i', '--type', 'ts', '--', '--FORCE'])).toEqual({
    exit: 0,
    stdout: 'src/invoice.ts:3:17:  total() {} // --force \\u001b[2J\n',
    stderr: '',
  });
  expect(await json(['index'])).toMatchObject({ exit: 0, state: 'ready', files: 6 });

  const all = await json(['search', 'needle', '--limit', '0']);
  expect([all.matches.length, all.matches.at(-1).line, all.truncated]).toEqual([20_000, 20_000, false]);
  const head = bench.start(['search', 'needle', '--limit', '0']);
  head.stdout.once('data', () => head.stdout.destroy());
  expect(await Promise.all([text(head.stderr), once(head, 'exit')])).toEqual(['', [0, null]]);
  expect(await run(['references', 'total'])).toMatchObject({
    stdout: expect.stringMatching(/^src\/invoice\.ts:3:3:.*\n$/),
    stderr: expect.stringContaining('Name-based'),
  });

  expect((await run(['files', 'tax'])).stdout).toBe('src/TaxRate.ts\ntax/notes.md\nsrc/syntax/rate.ts\n');
  expect((await json(['files', 'tr', '--limit', '1'])).files).toEqual([{ path: 'src/TaxRate.ts', positions: [4, 7] }]);
  expect((await json(['files', '发票', 'üb'])).files).toMatchObject([{ positions: [5, 7, 11, 12] }]);
  expect((await run(['symbols', 'total', '--limit', '1'])).stdout).toBe('src/invoice.ts:3  method  total in Invoice\n');
  expect(await json(['outline', './src/invoice.ts'])).toMatchObject({
    symbols: [{ name: 'Invoice' }, { name: 'total' }],
    imports: ['./tax'],
  });
  const piped = spawn(process.execPath, [cliPath, 'context', '-', '-C', bench.project.root], { env: bench.env });
  piped.stdin.end('\uFEFFThe Invoice class is wrong\r\n');
  expect(await text(piped.stdout)).toMatch(/^src\/invoice\.ts/);

  expect((await json(['index', 'omitted', 'binary'])).files).toEqual([{ path: 'logo.png', bytes: 4 }]);
  expect((await json(['index', 'ignore', '--add', '*.txt'])).excluded).toEqual(['*.txt']);
  expect(await json(['search', 'needle'])).toEqual({ exit: 0, matches: [], truncated: false });
  expect((await json(['index', 'weights', 'words=2.5'])).weights).toMatchObject({ words: 2.5 });
  expect(await json(['index', 'weights', 'luck=1'])).toMatchObject({ exit: 2, error: { code: 'INVALID_INPUT' } });
});
