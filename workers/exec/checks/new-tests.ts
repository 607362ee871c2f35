import type { Diagnostic, NewTest } from '@shared/domain/checks';
import type { ExecScope, TreePair } from '@shared/workers/exec';
import type { TestChange } from '@shared/workers/exec-checks';
import { diffTrees } from '../repository/diff';
import { openRepository } from '../repository/repository';
import { belongsToTests, isTestSource } from '../repository/test-flags';
import type { RunRecord } from './comparison';
import { boundedLines } from './reading';

/** They are part of the task, which is sent to clients with each change. */
const MAX_NEW_TESTS = 100;

/** The last group of each is the test's name. */
const declarations: [source: RegExp, test: RegExp][] = [
  [
    /\.[cm]?[jt]sx?$/,
    /(?:(?<![.\w])(?:it|test)(?:\.(?:only|concurrent))?|\bt\.test|[\]`]\))\(\s*(['"`])((?:\\.|(?!\1)[^\\\n]){1,200})\1\s*,/g,
  ],
  [/\.py$/, /\bdef (test\w*)/g],
  [/\.go$/, /^func (Test\w*)\(/gm],
  [/\.rs$/, /#\[(?:\w+::)?test\b[^]{0,300}?\bfn (\w+)/g],
  [/\.java$/, /@(?:Test|ParameterizedTest|RepeatedTest)\b[^]{0,300}?\bvoid (\w+)/g],
];

/** The tests that the hunks declare and did not declare before. */
export function addedTests(path: string, hunkBodies: string[]): string[] {
  const [, declaration] = declarations.find(([source]) => source.test(path)) ?? [];
  if (!declaration) return [];
  const lines = boundedLines(Buffer.from(hunkBodies.join('\n'), 'latin1').toString().split('\n'));
  const namesWithout = (sign: string): Set<string> => {
    const side = lines.flatMap((line) => (line.startsWith(sign) ? [] : line.slice(1))).join('\n');
    return new Set([...side.matchAll(declaration)].map((match) => (match.at(-1) ?? '').replace(/\\(.)/g, '$1')));
  };
  const before = namesWithout('+');
  return [...namesWithout('-')].filter((name) => !before.has(name));
}

export async function findNewTests(scope: ExecScope, trees: TreePair): Promise<TestChange> {
  const diffs = await diffTrees(await openRepository(scope), trees);
  const testFiles = diffs.map(({ change }) => change.path).filter(belongsToTests);
  const tests = diffs.flatMap(({ change: { path }, hunkBodies }) => {
    const withoutChange = isTestSource(path) ? 'unknown' : 'sameFile';
    const names = isTestSource(path) || path.endsWith('.rs') ? addedTests(path, hunkBodies) : [];
    return names.map((name): NewTest => ({ path, name, withoutChange }));
  });
  return { testFiles, onlyTests: testFiles.length === diffs.length, tests: tests.slice(0, MAX_NEW_TESTS) };
}

/** A title with placeholders is known by its longest fixed part, and a test with parameters by its own name. */
function isNamed(reported: string, name: string): boolean {
  const fixed = name.split(/%[a-z#]|\$\{[^}]*\}|\$[\w.]+/).sort((one, other) => other.length - one.length);
  if (fixed.length > 1) return reported.includes(fixed[0] ?? name);
  return (
    reported.endsWith(` > ${name}`) ||
    reported === name ||
    reported.split(' > ').some((part) => part.split(/[[(]/)[0] === name)
  );
}

function judge({ path, name }: NewTest, records: RunRecord[]): NewTest['withoutChange'] {
  const errors = records.flatMap(({ diagnostics }) => diagnostics).filter(({ severity }) => severity === 'error');
  const isThisTest = ({ test, testFile = path }: Diagnostic): boolean =>
    testFile === path && test !== undefined && isNamed(test, name);
  if (errors.some(isThisTest)) return 'fails';
  if (records.some(({ passedTests }) => passedTests.some((test) => isNamed(test, name)))) return 'passes';
  // An error in no known format may be this test's own failure.
  const known = records.filter(({ digest }) => digest === null).flatMap(({ diagnostics }) => diagnostics);
  if (known.some((error) => error.severity === 'error' && !error.test && (error.testFile ?? error.path) === path))
    return 'doesNotLoad';
  const ranAll = ({ passed, tests, stoppedEarly, diagnostics }: RunRecord): boolean =>
    passed ||
    (tests !== null &&
      !stoppedEarly &&
      diagnostics.every(({ severity, test, testFile }) => severity === 'warning' || (test ?? testFile)));
  return records.length > 0 && records.every(ranAll) ? 'passes' : 'unknown';
}

export function judgeNewTests(tests: NewTest[], records: RunRecord[]): NewTest[] {
  return tests.map((test) =>
    test.withoutChange === 'sameFile' ? test : { ...test, withoutChange: judge(test, records) },
  );
}
