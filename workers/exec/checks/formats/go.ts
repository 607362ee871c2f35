import { type Format, matches, messageOf, place, placesIn, type Problem } from '../reading';

const MAX_KEPT_LINES = 100;

function describeFailure(name: string, printed: string[], folder: string): Problem {
  const [logged] = matches(printed, /^ +(\S+\.go):(\d+):/);
  const panicAt = printed.findIndex((line) => line.startsWith('panic: '));
  const said = printed.slice(Math.max(panicAt, 0)).map((line) => line.replace(/^ +\S+\.go:\d+: ?/, ''));
  return {
    severity: 'error',
    test: name.replaceAll('/', ' > '),
    message: messageOf(said.filter(Boolean), /^goroutine \d/),
    places: panicAt < 0 && logged ? [place(...logged)] : placesIn(printed),
    folder,
  };
}

/** With -v a test's lines come before its result, and without it after. Its package is named last. */
export const goTest: Format = (lines) => {
  const problems: Problem[] = [];
  const passedTests: string[] = [];
  const counts = { passed: 0, failed: 0, skipped: 0 };
  let isVerbose = false;
  const printed = new Map<string, string[]>();
  const outcomes = new Map<string, string>();
  let current: string[] | undefined;

  function endPackage(folder: string): void {
    const parentOf = (name: string): string => name.slice(0, Math.max(name.lastIndexOf('/'), 0));
    const parents = new Set([...outcomes].flatMap(([name, outcome]) => `${outcome} ${parentOf(name)}`));
    for (const [name, outcome] of outcomes) {
      // It only repeats the outcome of a subtest.
      if (parents.has(`${outcome} ${name}`)) continue;
      counts[outcome === 'PASS' ? 'passed' : outcome === 'FAIL' ? 'failed' : 'skipped']++;
      if (outcome === 'FAIL') problems.push(describeFailure(name, printed.get(name) ?? [], folder));
      if (outcome === 'PASS') passedTests.push(name.replaceAll('/', ' > '));
    }
    printed.clear();
    outcomes.clear();
    current = undefined;
  }

  for (const line of lines) {
    const [, outcome, name] = /^ *(?:--- (PASS|FAIL|SKIP):|=== (?:RUN|CONT|NAME)) +(\S+)/.exec(line) ?? [];
    const folder = /^(?:FAIL|ok) *\t(\S+)/.exec(line)?.[1];
    if (folder !== undefined) endPackage(folder);
    else if (name !== undefined) {
      if (outcome) outcomes.set(name, outcome);
      else isVerbose = true;
      printed.set(name, (current = printed.get(name) ?? []));
    } else if (current && current.length < MAX_KEPT_LINES && line !== 'FAIL') current.push(line);
  }
  endPackage('');
  return {
    problems,
    // Without -v, tests that pass leave no trace.
    counts: isVerbose || counts.failed > 0 ? [counts] : [],
    stoppedEarly: problems.some(({ message }) => message.startsWith('panic: ')),
    passedTests,
  };
};
