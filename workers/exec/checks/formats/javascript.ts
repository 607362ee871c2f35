import {
  blocks,
  countsIn,
  failure,
  type Format,
  matches,
  messageOf,
  place,
  type Problem,
  severityOf,
} from '../reading';

export const tsc: Format = (lines) => ({
  problems: blocks(lines, /^(?:(\S.*?)(?:\((\d+),(\d+)\):|:(\d+):(\d+) -) )?(error|warning) (TS\d+): (.*)/, /^\S/).map(
    ({ head: [path, line, column, prettyLine, prettyColumn, severity, code, message = ''], body }) => ({
      severity: severityOf(severity),
      code,
      message: messageOf([message, ...body]),
      places: path ? [place(path, line ?? prettyLine, column ?? prettyColumn)] : [],
    }),
  ),
});

export const eslint: Format = (lines) => {
  const problems: Problem[] = [];
  let file = '';
  for (const text of lines) {
    const [, line, column, severity, rest] = /^ +(\d+):(\d+) +(error|warning) +(\S.*)/.exec(text) ?? [];
    if (!text.startsWith(' ')) file = text;
    if (rest === undefined) continue;
    const [, message = rest, code] = /^(.*\S) {2,}(\S+)$/.exec(rest) ?? [];
    problems.push({ severity: severityOf(severity), code, message, places: [place(file, line, column)] });
  }
  return { problems };
};

export const vitest: Format = (lines) => {
  const folder = matches(lines, /^ RUN {2}v\S+ (.*)/)[0]?.[0];
  const failed = blocks(lines, /^ FAIL {2}(?:\|[^|]+\| | \S+ {2})?(.+?)(?: > (.*)| \[ .* \])$/, /^⎯/);
  // Tests that fail with the same error are listed together, above it.
  let shared = failure(undefined, undefined, []);
  const problems = failed.toReversed().map(({ head: [testFile, test], body }): Problem => {
    if (body.length > 0) shared = failure(undefined, undefined, body);
    return { ...shared, test, testFile };
  });
  const unhandled = blocks(lines, /^⎯+ (?:Unhandled Rejection|Uncaught Exception|Startup Error) /, /^⎯/);
  return {
    problems: [...problems.reverse(), ...unhandled.map(({ body }) => failure(undefined, undefined, body))].map(
      (problem) => ({ ...problem, folder }),
    ),
    counts: matches(lines, /^ +Tests {2}(\d.*)/).map(([text = '']) => countsIn(text)),
  };
};

export const jest: Format = (lines) => {
  let file: string | undefined;
  const problems = blocks(lines, /^(?: ?FAIL {1,2}(.+?)(?: \([\d.]+ m?s\))?| {2}● (.+))$/, /^\S/).flatMap(
    ({ head: [failedFile, title], body }) => {
      file = failedFile ?? file;
      if (title === undefined || title === 'Console') return [];
      return failure(title === 'Test suite failed to run' ? undefined : title.replaceAll(' › ', ' > '), file, body);
    },
  );
  return { problems, counts: matches(lines, /^Tests: +(\d.*)/).map(([text = '']) => countsIn(text)) };
};

/** Bun prints an error first, and then the name of its test. */
export const bun: Format = (lines) => {
  if (!lines.some((line) => line.startsWith('bun test v'))) return { problems: [] };
  const problems: Problem[] = [];
  let file: string | undefined;
  let printed: string[] = [];
  let isBetweenTests = false;
  for (const line of lines) {
    const [, outcome, test] = /^(?:\((pass|fail|skip|todo)\)) (.*?)(?: \[[\d.]+m?s\])?$/.exec(line) ?? [];
    const startsFile = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/.exec(line)?.[1];
    const errorAt = (): number => printed.findLastIndex((text) => /^(?:error|\w*Error): /.test(text));
    const endsStrayError = isBetweenTests && /^-{9,}$/.test(line) && printed.length > 1;
    if (/^\d+ tests? failed:$/.test(line)) break;
    if (outcome === 'fail' || endsStrayError) problems.push(failure(test, file, printed.slice(Math.max(errorAt(), 0))));
    if (line.startsWith('# Unhandled error')) isBetweenTests = true;
    if (endsStrayError) isBetweenTests = false;
    file = startsFile ?? file;
    if (outcome || startsFile || endsStrayError || line.startsWith('# Unhandled error')) printed = [];
    else printed.push(line);
  }
  const totals = matches(lines, /^ +(\d+ (?:pass|fail|skip|todo))$/);
  return { problems, counts: totals.length > 0 ? [countsIn(totals.join(' '))] : [] };
};
