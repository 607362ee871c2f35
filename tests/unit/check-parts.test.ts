import type { Diagnostic, NewTest } from '@shared/domain/checks';
import { formatCommand, parseCommandLine } from '@shared/domain/command-line';
import { expect, test } from 'vitest';
import { narrowToAffected } from '../../workers/exec/checks/affected';
import { narrowToTests } from '../../workers/exec/checks/failed-tests';
import { nearestTests } from '../../workers/exec/checks/near-tests';
import { addedTests, judgeNewTests } from '../../workers/exec/checks/new-tests';

function monorepo(scripts: object) {
  const files: Record<string, string> = { 'package.json': JSON.stringify({ scripts }) };
  for (const name of ['a', 'b']) {
    for (const marker of ['x_test.go', 'pom.xml', 'build.gradle']) files[`libs/${name}/${marker}`] = '';
    files[`libs/${name}/package.json`] = `{"name": "@x/${name}"}`;
    files[`libs/${name}/Cargo.toml`] = `[package]\nname = "crate-${name}"`;
  }
  return { paths: Object.keys(files), read: (path: string) => Promise.resolve(files[path] ?? '') };
}

const same = (line: string | null) => line && formatCommand(parseCommandLine(line));

test.each([
  ['npm test', { test: 'npm run test --workspaces' }, 'npm run test --if-present --workspace=libs/a'],
  ['pnpm test', { test: 'pnpm -r test' }, 'pnpm --filter=./libs/a run test'],
  ['yarn test', { test: 'yarn workspaces foreach -A run test' }, 'yarn workspace @x/a run test'],
  ['npm test', { test: 'vitest run' }, 'npm test -- libs/a/'],
  ['cargo test --workspace', {}, 'cargo test --package=crate-a'],
  ['go test ./...', {}, 'go test ./libs/a'],
  ['mvn --batch-mode test', {}, 'mvn --batch-mode test --projects libs/a --also-make'],
  ['./gradlew --no-daemon test', {}, './gradlew --no-daemon :libs:a:test'],
  ['npm test', { test: 'node check.js' }, null],
  ['npm test', { test: 'tsc && npm test --workspaces' }, null],
  ['npm test', { pretest: 'tsc', test: 'npm test --workspaces' }, null],
  ['pnpm test', { test: 'pnpm -r --filter b test' }, null],
  ['npm audit --workspaces', {}, null],
  ['./gradlew build -x test', {}, null],
])('%s with %j is narrowed to the affected package as %s', async (line, scripts, expected) => {
  const narrow = (...paths: string[]) => narrowToAffected(monorepo(scripts), parseCommandLine(line), paths);
  const part = await narrow('libs/a/src/x.js', 'docs/x.md');
  expect(part && formatCommand(part)).toBe(same(expected));
  expect(await narrow('libs/a/x', 'libs/b/x')).toBeNull();
});

test('a Go package that the check leaves out is not run as a part of it', async () => {
  const files = { paths: ['a/x_test.go', 'a/testdata/x_test.go', '_old/x_test.go'], read: () => Promise.resolve('') };
  for (const path of files.paths.slice(1))
    expect(await narrowToAffected(files, parseCommandLine('go test ./...'), [path])).toBeNull();
});

const failure = (test?: string, testFile?: string): Diagnostic => ({
  severity: 'error',
  path: null,
  line: null,
  column: null,
  message: '',
  test,
  testFile,
});

test.each([
  [
    'npm test',
    'jest',
    failure('sum > adds (two)', 'a.test.js'),
    "npm test -- '--testNamePattern=adds .two.' a.test.js",
  ],
  ['npm test', 'node --test', failure('adds', 'a.test.js'), 'npm test -- --test-name-pattern=adds a.test.js'],
  ['pnpm test', 'vitest', failure('$(x)`;', '--config=x'), 'pnpm test --testNamePattern=..x...'],
  ['python3 -m pytest', '', failure('T > test_a[1]', 't.py'), 'python3 -m pytest -k test_a t.py'],
  ['go test ./...', '', failure('TestA > small'), "go test ./... '-run=^(TestA)$'"],
  ['cargo test', '', failure('tests > adds'), 'cargo test -- --exact tests::adds'],
  ['mvn test', '', failure('ATest > adds'), "mvn test '-Dtest=ATest#adds' -Dsurefire.failIfNoSpecifiedTests=false"],
  ['gradle test', '', failure('ATest > adds'), 'gradle test --tests=ATest.adds'],
  ['cargo test', '', failure('--logfile=x'), null],
  ['npm test', 'jest', failure(undefined, 'a.test.js'), null],
  ['npm test', 'node --test test/a.js', failure('adds'), null],
])('%s (%s) is narrowed to a failed test', async (line, script, failed, expected) => {
  const part = await narrowToTests(monorepo({ test: script }), parseCommandLine(line), [failed]);
  expect(part && formatCommand(part)).toBe(same(expected));
});

test.each([
  [
    'a.test.ts',
    "+it('isn\\'t old', () => {\n-test('moved', f)\n+test('moved', g)\n+it.each([1])('adds %d', f)",
    ["isn't old", 'adds %d'],
  ],
  ['test_a.py', ' def test_old():\n+    def test_new(self):', ['test_new']],
  ['a_test.go', '+func TestNew(t *testing.T) {', ['TestNew']],
  ['lib.rs', '+    #[test]\n+    fn adds() {}\n+fn helper() {}', ['adds']],
  ['ATest.java', '+  @Test\n+  public void adds() {}', ['adds']],
])('the new tests of %s are found in its hunks', (path, hunk, names) => {
  expect(addedTests(path, [hunk])).toEqual(names);
});

test('a new test is said to pass only where the run shows that it was reached', () => {
  const tests = ['a', 'b'].map((name): NewTest => ({ path: 't.js', name, withoutChange: 'unknown' }));
  const run = {
    passed: false,
    tests: { passed: 1, failed: 1, skipped: 0 },
    coverage: null,
    stoppedEarly: false,
    passedTests: [],
    digest: null,
  };
  const judge = (fields: object) =>
    judgeNewTests(tests, [{ ...run, diagnostics: [failure('group > a', 't.js')], ...fields }]).map(
      ({ withoutChange }) => withoutChange,
    );
  expect(judge({})).toEqual(['fails', 'passes']);
  expect(judge({ stoppedEarly: true })).toEqual(['fails', 'unknown']);
  expect(judge({ diagnostics: [failure(undefined, 't.js')] })).toEqual(['doesNotLoad', 'doesNotLoad']);
  expect(judge({ diagnostics: [failure()], tests: null, digest: 'x' })).toEqual(['unknown', 'unknown']);
});

test('the nearest tests share a name with the planned files or the request', () => {
  const files = ['src/cart.js', 'test/helpers.js', 'test/billing.test.js', 'test/cart.test.js'];
  expect(nearestTests(files, ['src/cart.js'], 'Cover it')).toEqual([files[3], files[2], files[1]]);
  expect(nearestTests(files, [], 'Cover the billing')[0]).toBe(files[2]);
});
