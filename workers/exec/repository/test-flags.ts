import type { Change } from '@shared/domain/changes';

/** A longer line is data or minified, and this bounds the patterns' work. */
const MAX_JUDGED_LENGTH = 500;

interface Language {
  source: RegExp;
  /** The paths that a test runner picks up. */
  testFile: RegExp;
  /** Tests also live in ordinary source files. */
  hasInlineTests?: true;
  comment: RegExp;
  test: RegExp;
  /** Also what silences the other tests, such as `only`. */
  skip: RegExp;
  assertion: RegExp;
  /** An assertion that nearly any value passes. */
  lax: RegExp;
}

const slashComment = /^\s*(?:\/\/|\/\*|\*)/;

const languages: Language[] = [
  {
    source: /\.[cm]?[jt]sx?$/,
    testFile: /(?:^|\/)(?:__tests__|tests?|specs?|e2e)\/|(?:^|[/._-])(?:test|spec|cy)\.\w+$/,
    comment: slashComment,
    test: /(?<![.\w])[xf]?(?:it|test)(?:\.(?:skip|only|todo|fixme|fails|failing|concurrent|each|for|skipIf|runIf))*\s*[(`]/g,
    skip: /\b(?:it|test|describe|suite|context|t|this)(?:\.\w+)?\.(?:skip|skipIf|only|todo|fixme|fails|failing)\b|(?<![.\w])(?:x(?:it|test|describe)|f(?:it|describe))\(|\b(?:skip|todo): *true/g,
    assertion:
      /\bexpect(?:\.\w+)?\(|\bassert(?:\.\w+)*\(|\.should\b|\bt\.(?:is|not|true|false|ok|equal|deepEqual|throws)\(/g,
    lax: /\.(?:toBeDefined|toBeTruthy|toBeFalsy|anything)\(|\.not\.toBe(?:Null|Undefined)\(|\b(?:expect|assert(?:\.ok)?)\(true\)/g,
  },
  {
    source: /\.py$/,
    testFile: /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests?)\.py$|(?:^|\/)tests?\//,
    comment: /^\s*#/,
    test: /\bdef test/g,
    skip: /\bmark\.(?:skip|skipif|xfail)\b|\bpytest\.(?:skip|xfail|importorskip)\(|@(?:unittest\.)?(?:skip|expectedFailure)|\.skipTest\(|\bSkipTest\b/g,
    assertion: /^\s*assert\b|\.assert\w+\(|\bpytest\.(?:raises|warns)\(/g,
    lax: /^\s*assert (?:True\b|.* is not None\s*$)|\.assertIsNotNone\(|\.assertTrue\(True\)/g,
  },
  {
    source: /\.go$/,
    testFile: /_test\.go$/,
    comment: slashComment,
    test: /^func (?:\([^)]*\) )?(?:Test|Fuzz|Example)|\bt\.Run\(/g,
    skip: /\.Skip(?:f|Now)?\(|^\/\/go:build ignore/g,
    assertion: /\b[tbf]\.(?:Error|Fatal|Fail)(?:f|Now)?\(|\b(?:assert|require)\.\w+\(/g,
    lax: /\b(?:assert|require)\.(?:NotNil|NotEmpty)\(|\.True\(t, true\)/g,
  },
  {
    source: /\.rs$/,
    testFile: /(?:^|\/)tests\/|(?:^|[/_])tests?\.rs$/,
    hasInlineTests: true,
    comment: /^\s*(?:\/\/|\/\*)/,
    test: /#\[(?:\w+::)?(?:test|rstest|test_case)\b/g,
    skip: /#\[(?:ignore\b|cfg_attr\(.*\bignore\b)/g,
    assertion: /\bassert(?:_\w+)?!|#\[should_panic/g,
    lax: /\bassert!\((?:true\)|.*\.is_(?:ok|some)\(\)\))/g,
  },
  {
    source: /\.java$/,
    testFile: /(?:^|\/)tests?\/|(?:^|\/)Test[A-Z]\w*\.java$|(?:Tests?|IT)\.java$/,
    comment: slashComment,
    test: /@(?:Test|ParameterizedTest|RepeatedTest|TestFactory)\b/g,
    skip: /@(?:Disabled|Ignore\b)|\bassume(?:True|False|That)\(|@Test\(.*enabled *= *false/g,
    assertion: /\b(?:assert[A-Z]\w*|verify|fail)\(/g,
    lax: /\bassertNotNull\(|\.isNotNull\(\)|\bassertTrue\(true\)/g,
  },
];

/** Also a file that only serves tests, such as a fixture in their folder. */
export function belongsToTests(path: string): boolean {
  return languages.some(({ testFile }) => testFile.test(path));
}

export function isTestSource(path: string): boolean {
  return languages.some(({ source, testFile }) => source.test(path) && testFile.test(path));
}

/** How many more times the pattern occurs after the change than before. A line that is commented out is gone. */
function growth(lines: string[], pattern: RegExp): number {
  return lines.reduce(
    (sum, line) => sum + (line.startsWith('+') ? 1 : -1) * (line.slice(1).match(pattern)?.length ?? 0),
    0,
  );
}

/** Whether a change makes tests prove less, by counting in its changed lines. Moved or reworded tests cancel out. */
export function flagTest({ path, from = path, operation }: Change, hunkBodies: string[]): Change['testFlag'] {
  const language = languages.find(({ source }) => source.test(from));
  if (!language) return undefined;
  const wasTestFile = language.testFile.test(from);
  if (!wasTestFile && !language.hasInlineTests) return undefined;
  if (wasTestFile && !(language.source.test(path) && language.testFile.test(path))) return 'deleted';

  const changedIn = (bodies: string[]): string[] =>
    bodies
      .flatMap((body) => body.split('\n'))
      .filter((line) => /^[+-]/.test(line) && line.length <= MAX_JUDGED_LENGTH)
      .filter((line) => !language.comment.test(line.slice(1)) || line.startsWith('//go:', 1));
  const changed = changedIn(hunkBodies);
  if (growth(changed, language.test) < 0) return 'deleted';
  if (operation === 'create') return undefined;
  if (growth(changed, language.skip) > 0) return 'skipped';

  // In an ordinary source file an assertion may be an invariant, so it counts only near a test.
  const isInTest = (body: string): boolean => body.search(language.test) >= 0 || body.includes('mod tests');
  const inTests = wasTestFile ? changed : changedIn(hunkBodies.filter(isInTest));
  const assertions = growth(inTests, language.assertion);
  return assertions < 0 || assertions < growth(inTests, language.lax) ? 'weakened' : undefined;
}
