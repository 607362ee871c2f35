import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { withOrigins } from '../../workers/exec/checks/comparison';
import { percentOf, readCoverageReport } from '../../workers/exec/checks/coverage';
import { recordOf } from '../../workers/exec/checks/read-run';
import { projects } from '../bench/check-output/projects.js';

const recorded = (name: string) => fs.readFileSync(path.join(import.meta.dirname, `../recordings/${name}.txt`), 'utf8');

function read(
  output: string,
  paths: string[] = [],
  { passed = false, reports = [] as string[], root = '/project' } = {},
) {
  const tests = reports.map((text) => ({ folder: '.', text }));
  return recordOf({ root, output, paths, passed, cutShort: null, reports: { tests, coverage: [] } });
}

function readRecording(name: string, report?: string) {
  const { files } = projects.find(({ runs }) => name in runs)!;
  return read(recorded(name), Object.keys(files), { reports: report ? [recorded(report)] : [] });
}

/** Each is `place|test or code|a part of the message`. */
function expectDiagnostics({ diagnostics }: ReturnType<typeof read>, wanted: string[]) {
  const found = diagnostics.map(({ path, line, test, code, severity, message }) => ({
    heading: `${path}:${line}|${test ?? code ?? severity}`,
    message,
  }));
  const expected = wanted.map((row) => row.split('|'));
  expect(found).toEqual(
    expect.arrayContaining(
      expected.map(([place, name, words]) => ({
        heading: `${place}|${name}`,
        message: expect.stringContaining(words!),
      })),
    ),
  );
  expect(found).toHaveLength(wanted.length);
}

const oneOfEach = { passed: 1, failed: 2, skipped: 1 };
const explodes = 'src/sum.js:6|explodes|no fuel';
const node = ['test/sum.test.js:9|adds two (numbers)|-1 !== 3', explodes];
const unloaded = 'test/load.test.js:1|error|Cannot find module';
const expected = (words: string) => [`test/sum.test.js:9|sum > adds two (numbers)|${words}`, explodes];
const python = ['tests/test_sums.py:8|TestSum > test_adds[2]|assert -1 == (1 + 2)', 'sums.py:6|test_explodes|no fuel'];
const go = [
  'sum/sum_test.go:9|TestAddsTwo > small_numbers|got -1, want 3',
  'sum/sum_test.go:16|TestExplodes|panic: no fuel',
];
const java = (adds: string, throws: string) => [
  `src/test/java/sample/SumTest.java:7|SumTest > addsTwo|${adds}`,
  `src/test/java/sample/SumTest.java:8|SumTest > explodes|${throws}`,
];

describe('output of the real tools', () => {
  test.each([
    ['node-spec', undefined, node, oneOfEach],
    ['node-tap', undefined, node, oneOfEach],
    ['node-junit', undefined, node, oneOfEach],
    ['vitest', undefined, [...expected('expected -1 to be 3'), unloaded], oneOfEach],
    ['vitest-json', 'vitest-report', [...expected('expected -1 to be 3'), unloaded.replace(':1', ':null')], oneOfEach],
    ['jest', undefined, [...expected('Received: -1'), unloaded], oneOfEach],
    ['jest-json', undefined, [...expected('Received: -1'), unloaded], oneOfEach],
    ['bun', undefined, expected('Received: -1'), oneOfEach],
    ['pytest', undefined, python, oneOfEach],
    ['pytest', 'pytest-junit', python, oneOfEach],
    ['pytest-quiet', undefined, python, oneOfEach],
    ['go-test', undefined, go, { passed: 0, failed: 2, skipped: 0 }],
    ['go-verbose', undefined, go, oneOfEach],
    ['go-json', undefined, go, oneOfEach],
    ['maven', undefined, java('but was:<-1>', 'no fuel'), oneOfEach],
    ['maven', 'maven-junit', java('but was:<-1>', 'no fuel'), oneOfEach],
    ['gradle', undefined, java('AssertionError', 'IllegalStateException'), oneOfEach],
    ['gradle', 'gradle-junit', java('but was:<-1>', 'no fuel'), oneOfEach],
    [
      'cargo-test',
      undefined,
      [
        'src/lib.rs:11|tests > adds_two|left: -1',
        'src/lib.rs:13|tests > explodes|no fuel',
        'src/lib.rs:2|warning|unused',
      ],
      oneOfEach,
    ],
  ])('%s, with the report %s, gives its failed tests and counts', (name, report, diagnostics, tests) => {
    const record = readRecording(name, report);
    expectDiagnostics(record, diagnostics);
    expect(record).toMatchObject({ tests, digest: null });
  });

  const typeErrors = [
    'src/sum.ts:1|TS2322|number',
    "src/sum.ts:3|TS2322|parameters 'a' and 'a'",
    'src/sum.ts:3|TS2304|missing',
  ];
  const lint = [
    'src/broken.js:1|error|Parsing error',
    'src/sum.js:1|no-unused-vars|unused',
    'src/sum.js:2|no-undef|missing',
  ];
  test.each([
    ['tsc', typeErrors],
    ['tsc-pretty', typeErrors],
    ['eslint', lint],
    ['eslint-json', lint],
    ['cargo-build', ['src/lib.rs:3|E0308|mismatched types: expected `i32`']],
    ['cargo-json', ['src/lib.rs:3|E0308|mismatched types: expected `i32`']],
    ['go-build', ['sum/sum.go:4|error|undefined: missing']],
    ['go-vet', ['sum/sum.go:4|error|undefined: missing']],
    ['maven-build', ['src/main/java/sample/Sum.java:5|error|variable missing']],
    ['gradle-build', ['src/main/java/sample/Sum.java:5|error|cannot find symbol']],
    ['pytest-load', ["tests/test_sums.py:1|error|No module named 'missing'"]],
    ['node-spec-load', ["test/sum.test.js:1|error|Cannot find module 'src/missing.js'"]],
    ['node-tap-load', ["test/sum.test.js:1|error|Cannot find module 'src/missing.js'"]],
  ])('%s gives its errors', (name, diagnostics) => {
    const record = readRecording(name);
    expectDiagnostics(record, diagnostics);
    expect(record.digest).toBeNull();
  });

  test.each(['vitest', 'maven', 'pytest', 'go-test'])(
    '%s reads the same with CRLF, in a folder with a space',
    (name) => {
      const { files } = projects.find(({ runs }) => name in runs)!;
      const output = recorded(name).replaceAll('\n', '\r\n').replaceAll('/project', '/my data/work');
      expect(read(output, Object.keys(files), { root: '/my data/work' })).toEqual(readRecording(name));
    },
  );

  test.each(['node-coverage', 'jest', 'bun', 'go-cover'])('%s prints its coverage', (name) => {
    expect(read(recorded(name).replace(/100(\.0+)?(?=[ %])/g, '62.5')).coverage).toBe(62.5);
  });

  test.each([
    ['node-lcov', 'LF:7', 'LF:9', 77.77],
    ['jest-summary', '"total":3', '"total":4', 75],
    ['jest-cobertura', 'lines-valid="3"', 'lines-valid="6"', 50],
    ['go-profile', 'set\n', 'set\nsum/a.go:1.1,2.2 3 0\nsum/a.go:1.1,2.2 3 0\n', 25],
  ])('%s is a report of coverage', (name, whole, partial, percent) => {
    expect(percentOf(readCoverageReport(recorded(name))!)).toBe(100);
    expect(percentOf(readCoverageReport(recorded(name).replace(whole, partial))!)).toBe(percent);
  });
});

test("a package's paths are found from the folder that npm or pnpm names", () => {
  const paths = ['a', 'b'].map((name) => `packages/${name}/src/sum.ts`);
  const error = 'src/sum.ts(1,14): error TS2322: No.';
  const npm = `> b@1.0.0 build\n${error}\nnpm error path /project/packages/b\n> a@1.0.0 build\n`;
  expect(read(npm, paths).diagnostics).toMatchObject([{ path: paths[1] }]);
  expect(read(`packages/a build$ tsc\npackages/a build: ${error}`, paths).diagnostics).toMatchObject([
    { path: paths[0] },
  ]);
  expect(read(error, paths).diagnostics).toMatchObject([{ path: null, message: 'src/sum.ts: No.' }]);
});

test('an unknown format gives its likeliest cause, and a passing command no error', () => {
  const trace = 'Traceback (most recent call last):\n  File "/project/a.py", line 3, in <module>\nValueError: bad\n';
  expectDiagnostics(read(trace, ['a.py']), ['a.py:3|error|ValueError: bad']);
  expectDiagnostics(read(''), ['null:null|error|The command failed.']);
  expect(read('a.c:1:2: error: sample', ['a.c'], { passed: true }).diagnostics).toEqual([]);
  expect(read('', [], { reports: ['<testsuite><testcase name="cut'] }).tests).toBeNull();
});

test('huge and hostile output is read to its end, and its problems are bounded', () => {
  const noise = ['(', ' ', '1', 'a.', '_ ', '    at ', '[ERROR] ', ' FAIL  ', '{"'].map((piece) =>
    piece.repeat(50_000),
  );
  const errors = Array.from({ length: 25_000 }, (_, line) => `a.ts(${line + 1},1): error TS1: No.`);
  const record = read([...noise, ...errors, 'Tests:       2 failed, 2 total'].join('\n'), ['a.ts']);
  expect(record.diagnostics).toHaveLength(20_000);
  expect(record).toMatchObject({ tests: { failed: 2 }, digest: expect.any(String) });
});

describe('against a baseline', () => {
  const origins = (now: string, before: string, passed = false) =>
    withOrigins(read(now, ['a.ts']), read(before, ['a.ts'], { passed })).map(({ origin }) => origin);
  const error = (line: number, words = 'No.') => `a.ts(${line},1): error TS1: ${words}\n`;
  const failed = (name: string, words: string) => `not ok 1 - ${name}\n  ---\n  error: '${words}'\n  ...\n`;

  test('an error that has moved is old, and a second copy of it is new', () => {
    expect(origins(error(5) + error(9) + error(12, 'Other.'), error(1))).toEqual(['old', 'new', 'new']);
  });

  test("output in no known format is the same whatever npm's log is named", () => {
    const said = (log: string) => `It broke\nnpm error A complete log: /home/a/.npm/_logs/${log}.log\n`;
    expect(origins(said('2026-01-02T10_11_12_130Z-debug-0'), said('2026-01-01T09_00_00_000Z-debug-1'))).toEqual([
      'old',
    ]);
  });

  test('a test that fails in another way has changed', () => {
    const before = failed('a', 'took 12ms') + failed('b', 'got 1');
    expect(origins(failed('a', 'took 40ms') + failed('b', 'got 2') + failed('c', 'got 1'), before)).toEqual([
      'old',
      'changed',
      'new',
    ]);
  });

  test('output in no known format is old only where all of it is the same', () => {
    expect(origins('Error: one\nafter 3 ms', 'Error: one\nafter 41 ms')).toEqual(['old']);
    expect(origins('Error: one\nError: two', 'Error: one')).toEqual(['changed']);
    expect(origins('Error: one', 'Error: one', true)).toEqual(['new']);
  });
});

test("a failed test keeps the project's own frames", () => {
  const { stack } = readRecording('jest').diagnostics.find(({ test }) => test === 'explodes')!;
  expect(stack?.map((frame) => frame.path)).toEqual(['src/sum.js', 'test/sum.test.js']);
});
