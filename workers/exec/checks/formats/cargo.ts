import {
  blocks,
  countsIn,
  type Format,
  matches,
  messageOf,
  place,
  placesIn,
  type Problem,
  severityOf,
} from '../reading';

const testName = (name = ''): string => name.replaceAll('::', ' > ');

/** Cargo's own closing lines name no place, which leaves them out. */
function compilerProblems(lines: string[]): Problem[] {
  return blocks(lines, /^(error|warning)(?:\[(\w+)\])?: (.*)/, /^[^\s\d.]/).flatMap(
    ({ head: [severity, code, title = ''], body }) => {
      const [where] = matches(body, /^ *--> (.+):(\d+):(\d+)$/);
      const label = severity === 'error' ? matches(body, /^ *\|[ |_-]*\^+ (.*)/)[0]?.[0] : undefined;
      const message = label ? `${title}: ${label}` : title;
      return where ? { severity: severityOf(severity), code, message, places: [place(...where)] } : [];
    },
  );
}

function failedTests(lines: string[]): Problem[] {
  return blocks(lines, /^---- (.+) stdout ----$/, /^(?:failures:|test result:)/).map(({ head: [name], body }) => {
    const panicAt = body.findIndex((line) => /^thread '.* panicked at /.test(line));
    return {
      severity: 'error',
      test: testName(name),
      message: messageOf(body.slice(panicAt + 1), /^(?:note: run with|stack backtrace:)/),
      places: placesIn(body.slice(Math.max(panicAt, 0))),
    };
  });
}

export const cargo: Format = (lines) => {
  const unformatted = matches(lines, /^Diff in (.+\.rs)(?::| at line )(\d+):$/).map((where): Problem => ({
    severity: 'error',
    message: 'rustfmt would change this.',
    places: [place(...where)],
  }));
  return {
    problems: [...compilerProblems(lines), ...failedTests(lines), ...unformatted],
    counts: matches(lines, /^test result: (.*)/).map(([text = '']) => countsIn(text)),
    stoppedEarly: lines.some((line) => line.startsWith('error: test failed')),
    passedTests: matches(lines, /^test (\S+)(?: - should panic)? \.\.\. ok$/).map(([name]) => testName(name)),
  };
};
