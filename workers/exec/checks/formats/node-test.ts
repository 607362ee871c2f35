import {
  blocks,
  failure,
  type Format,
  matches,
  messageOf,
  place,
  placesIn,
  type Problem,
  type Reading,
} from '../reading';

/** In place of a test's error, where its file's process ended. */
const FILE_FAILED = /^'?test failed'?$/;

/** What each file printed last as an error before it was reported. */
function crashesOf(lines: string[], reported: RegExp): Map<string, string> {
  const crashes = new Map<string, string>();
  let error: string | undefined;
  for (const line of lines) {
    error = /^(?:# )?(\w*Error\b.*)/.exec(line)?.[1] ?? error;
    const name = reported.exec(line)?.[1];
    if (name === undefined) continue;
    if (error && !crashes.has(name)) crashes.set(name, error);
    error = undefined;
  }
  return crashes;
}

function asCrash(problem: Problem, crashes: Map<string, string>): Problem {
  if (!FILE_FAILED.test(problem.message)) return problem;
  return { ...problem, test: undefined, message: crashes.get(problem.test ?? '') ?? 'The test file failed.' };
}

function totals(lines: string[], pattern: RegExp): Reading['counts'] {
  return matches(lines, pattern).map(([word, count]) => ({
    passed: word === 'pass' ? Number(count) : 0,
    failed: word === 'fail' || word === 'cancelled' ? Number(count) : 0,
    skipped: word === 'skipped' || word === 'todo' ? Number(count) : 0,
  }));
}

const failedTitle = /^✖ (.*?)(?: \([\d.]+ms\))?$/;

export const nodeSpec: Format = (lines) => {
  const crashes = crashesOf(lines, failedTitle);
  const problems = blocks(lines, /^test at (.+):(\d+):(\d+)$/, /^[^\s✖]/).flatMap(
    ({ head: [file, line, column], body: [title = '', ...body] }) => {
      const test = failedTitle.exec(title)?.[1];
      if (test === undefined || title.includes('ms) # ')) return [];
      const problem = failure(test, file, body);
      return asCrash({ ...problem, places: [...problem.places, place(file, line, column)] }, crashes);
    },
  );
  return { problems, counts: totals(lines, /^ℹ (pass|fail|cancelled|skipped|todo) (\d+)$/) };
};

/** A field of the YAML that follows a result, as its lines. */
function field(body: string[], name: string): string[] {
  const start = body.findIndex((line) => line.trimStart().startsWith(`${name}: `));
  const line = body[start];
  if (line === undefined) return [];
  const value = line.trimStart().slice(name.length + 2);
  if (!/^[|>]-?$/.test(value)) return [value.replace(/^(['"])(.*)\1$/, '$2')];
  const depth = line.search(/\S/);
  const rest = body.slice(start + 1);
  const length = rest.findIndex((next) => next.search(/\S/) <= depth);
  return length < 0 ? rest : rest.slice(0, length);
}

/** From node:test, and from whatever else speaks it. */
export const tap: Format = (lines) => {
  const result = /^ *not ok \d+(?: -)? (.*)/;
  const crashes = crashesOf(lines, result);
  const problems = blocks(lines, result, /^ *(?:\.\.\.$|ok \d|# Subtest|\d+\.\.\d)/).flatMap(
    ({ head: [title = ''], body }) => {
      if (/ # (?:TODO|SKIP)/i.test(title) || field(body, 'failureType')[0] === 'subtestsFailed') return [];
      const [, file, line, column] = /^(.+):(\d+):(\d+)$/.exec(field(body, 'location')[0] ?? '') ?? [];
      const frames = [...field(body, 'stack'), ...field(body, 'at')].map((frame) =>
        frame.replace(/^\s*(?:at )?/, 'at '),
      );
      const problem: Problem = {
        severity: 'error',
        test: title.replace(/\\([#\\])/g, '$1'),
        testFile: file,
        message: messageOf([...field(body, 'error'), ...field(body, 'message')]),
        places: [...placesIn(frames), ...(file ? [place(file, line, column)] : [])],
      };
      return asCrash(problem, crashes);
    },
  );
  return { problems, counts: totals(lines, /^# (pass|fail|cancelled|skipped|todo) +(\d+)$/) };
};
