import { expect, test } from 'vitest';
import { readReport, showsAgain, signatureOf } from '../../main/lessons/failure';
import { isRetired } from '../../main/lessons/lessons';
import { isRecallable } from '../../main/lessons/recall';
import { findSimilar } from '../../main/lessons/similar';

const report = (output: string) => readReport(`$ make test\nExit code 1.\nOutput (id "3"):\n${output}`, ['make test'])!;
const lesson = (fields) => ({ source: 'learned', advice: '', request: '', files: [], helped: 0, missed: 0, ...fields });

test.each([
  [
    "src/a.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.\nFound 1 error.",
    "src/a.ts(41,2): error TS2322: Type 'string' is not assignable to type 'number'.\r\nFound 2 errors.",
    "src/a.ts(3,7): error TS2304: Cannot find name 'total'.\nFound 1 error.",
  ],
  [
    '--- FAIL: TestTotal (0.01s)\n    cart_test.go:9: want 3\nFAIL\nFAIL\tshop\t0.004s',
    '--- FAIL: TestTotal (1.20s)\n    cart_test.go:12: want 3\nFAIL\nFAIL\tshop\t1.3s',
    '--- FAIL: TestTax (0.01s)\n    tax_test.go:9: no rate\nFAIL\nFAIL\tshop\t0.004s',
  ],
  [
    "Error: Cannot find module '/data/slot-1/db.js'\n    at load (/data/slot-1/a.js:1:1)\nnpm error code 1",
    "Error: Cannot find module '/data/slot-b/db.js'\n    at run (/data/slot-b/b.js:2:1)\nnpm error code 1",
    "Error: Cannot find module '/data/slot-1/ui.js'\n    at load (/data/slot-1/a.js:1:1)\nnpm error code 1",
  ],
  [
    'tests: 1 failed\n- [new] a.js:3 error in "adds": -1 !== 3\nBuild failed badly\nIt is an error',
    'tests: 1 failed, 4 passed\n- [there before] a.js:8 error in "adds": -1 !== 3',
    'tests: 1 failed\n- [new] a.js:3 error in "splits": no parts\nBuild failed badly\nIt is an error',
  ],
  ['the schema is behind', 'the schema is behind', 'the port is taken'],
])('knows a failure again, and tells it from another: %s', (first, again, other) => {
  expect(signatureOf(report(again))).toBe(signatureOf(report(first)));
  expect([again, other].map((output) => showsAgain(report(first), [report(output)]))).toEqual([true, false]);
});

test('learns nothing from a silent failure, and little from an endless one', () => {
  expect(report('')).toBeNull();
  expect(report(`Error: ${'long '.repeat(9000)}\n`.repeat(9)).lines.join('\n').length).toBeLessThan(600);
});

test.each([
  ['Round the invoice totals', [], ['rounding']],
  ['Print an invoice', [], []],
  ['Print an invoice', ['src/money.ts'], ['rounding']],
  ['Add a migration', [], ['migrations']],
  ['Fix the failing test and update the code', [], []],
  ['修改数据库的结构', [], ['数据库']],
])('recalls for "%s" with the files %j', async (request, files, expected) => {
  const lessons = [
    lesson({
      id: 'rounding',
      situation: 'invoiceTotal failed',
      advice: 'Fixed the test code.',
      files: ['src/money.ts'],
    }),
    lesson({ id: 'migrations', source: 'user', situation: 'Migrations' }),
    lesson({ id: '数据库', source: 'user', situation: '改动数据库时' }),
  ];
  expect((await findSimilar(lessons, request, files)).map(({ id }) => id)).toEqual(expected);
});

test('withholds a lesson that keeps missing, or that is about a hidden file', () => {
  expect([0, 2].map((helped) => isRetired(lesson({ helped, missed: 3 })))).toEqual([true, false]);
  const isShown = (path: string) => path !== 'private.ts';
  expect(['a.ts', 'private.ts'].map((file) => isRecallable(lesson({ files: [file] }), isShown))).toEqual([true, false]);
});

test('a check that the sandbox blocked teaches nothing', () => {
  const error = 'error: module lookup disabled by GOPROXY=off';
  expect(report(error)).not.toBeNull();
  expect(report(`SANDBOX_DENIED: The sandbox blocked the network.\n${error}`)).toBeNull();
});
