import {
  blocks,
  failure,
  type Format,
  matches,
  messageOf,
  place,
  placesIn,
  type Problem,
  severityOf,
} from '../reading';

/** Without its package, which Gradle does not print. */
export function javaTestName(className: string, method: string): string {
  return `${className.slice(className.lastIndexOf('.') + 1)} > ${method.replace(/\(\)$/, '')}`;
}

/** Surefire 3 prints `Class.method`, and Surefire 2 `method(Class)`. */
function surefireName(title: string): string | undefined {
  const [, oldMethod, oldClass] = /^([^.(]+)\(([\w.$]+)\)$/.exec(title) ?? [];
  const [, className = oldClass, method = oldMethod] = /^([\w.$]+)\.([a-z_][^.]*)$/.exec(title) ?? [];
  return className && method && javaTestName(className, method);
}

export const maven: Format = (lines) => {
  const compiled = blocks(
    lines,
    /^\[(ERROR|WARNING)\] (\S.*?):\[(\d+)(?:,(\d+))?\] (.*)/,
    /^(?!(?:\[\w+\] )? {2}\S)/,
  ).map(({ head: [severity, path, line, column, message = ''], body }): Problem => ({
    severity: severityOf(severity),
    message: messageOf([message, ...body.map((detail) => detail.replace(/^\[\w+\]/, ''))]),
    places: [place(path, line, column)],
  }));
  const failedTest = /^(?:\[ERROR\] )?(?!Tests run|\[)(\S.*?)(?: --| ) Time elapsed: .*<<< (?:FAILURE|ERROR)!$/;
  const failed = blocks(lines, failedTest, /^\[[A-Z]+\]/).map(({ head: [title = ''], body }) =>
    failure(surefireName(title) ?? title, undefined, body),
  );
  const totals = /^(?:\[\w+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$/;
  return {
    problems: [...compiled, ...failed],
    counts: matches(lines, totals).map((numbers) => {
      const [run = 0, failures = 0, errors = 0, skipped = 0] = numbers.map(Number);
      return { passed: run - failures - errors - skipped, failed: failures + errors, skipped };
    }),
    stoppedEarly: lines.some((line) => line.startsWith('[INFO] ') && line.endsWith('. SKIPPED')),
  };
};

/** javac's own lines are in the compilers' common form. */
export const gradle: Format = (lines) => {
  const failed = blocks(lines, /^([\w.$]+) > (.+) FAILED$/, /^\S/).map(
    ({ head: [className = '', method = ''], body }): Problem => ({
      severity: 'error',
      test: javaTestName(className, method),
      message: messageOf(body.map((line) => line.replace(/ at \w+\.\w+:\d+$/, ''))),
      places: placesIn(body),
    }),
  );
  const kotlin = matches(lines, /^([ew]): (.+?\.kts?):(\d+):(\d+) (.*)/).map(
    ([severity, path, line, column, message = '']): Problem => ({
      severity: severityOf(severity),
      message,
      places: [place(path, line, column)],
    }),
  );
  return {
    problems: [...failed, ...kotlin],
    counts: matches(lines, /^(\d+) tests? completed(?:, (\d+) failed)?(?:, (\d+) skipped)?$/).map((numbers) => {
      const [completed = 0, failures = 0, skipped = 0] = numbers.map((number) => Number(number) || 0);
      return { passed: completed - failures - skipped, failed: failures, skipped };
    }),
  };
};
