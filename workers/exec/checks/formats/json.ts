import { stripVTControlCharacters } from 'node:util';
import { parseJson } from '@shared/domain/json-values';
import Type, { type Static } from 'typebox';
import { Check } from 'typebox/value';
import { failure, linesOf, place, type Problem, type Reading } from '../reading';

const text = Type.String();
const position = Type.Optional(Type.Number());

/** Vitest writes Jest's format. */
const JestReport = Type.Object({
  testResults: Type.Array(
    Type.Object({
      name: text,
      status: text,
      message: Type.Optional(text),
      assertionResults: Type.Array(
        Type.Object({
          ancestorTitles: Type.Array(text),
          title: text,
          status: text,
          failureMessages: Type.Optional(Type.Union([Type.Array(text), Type.Null()])),
        }),
      ),
    }),
  ),
});

const EslintReport = Type.Array(
  Type.Object({
    filePath: text,
    messages: Type.Array(
      Type.Object({ ruleId: Type.Unknown(), severity: Type.Number(), message: text, line: position, column: position }),
    ),
  }),
);

const CargoMessage = Type.Object({ reason: text, message: Type.Object({ rendered: text }) });
const GoEvent = Type.Object({ Action: text, Package: Type.Optional(text), Output: Type.Optional(text) });

function readJest({ testResults }: Static<typeof JestReport>): Reading {
  const body = (printed: string): string[] =>
    linesOf(stripVTControlCharacters(printed)).filter((line) => !line.includes('● '));
  const problems = testResults.flatMap(({ name: file, status, message = '', assertionResults }) => {
    const failed = assertionResults.filter((test) => test.status === 'failed');
    if (status === 'failed' && failed.length === 0) return failure(undefined, file, body(message));
    return failed.map(({ ancestorTitles, title, failureMessages }) =>
      failure([...ancestorTitles, title].filter(Boolean).join(' > '), file, body(failureMessages?.[0] ?? '')),
    );
  });
  const all = testResults.flatMap(({ assertionResults }) => assertionResults);
  const count = (wanted: string): number => all.filter(({ status }) => status === wanted).length;
  const [passed, failed] = [count('passed'), count('failed')];
  return { problems, counts: [{ passed, failed, skipped: all.length - passed - failed }] };
}

function readEslint(files: Static<typeof EslintReport>): Reading {
  const problems = files.flatMap(({ filePath, messages }) =>
    messages.map(({ ruleId, severity, message, line, column }): Problem => ({
      severity: severity === 1 ? 'warning' : 'error',
      code: typeof ruleId === 'string' ? ruleId : undefined,
      message,
      places: [place(filePath, line, column)],
    })),
  );
  return { problems };
}

export function readJsonReport(value: unknown): Reading | null {
  if (Check(JestReport, value)) return readJest(value);
  return Check(EslintReport, value) && value.length > 0 ? readEslint(value) : null;
}

/** Takes the lines of JSON out of the output. Cargo's and Go's carry their usual text, which takes their place. */
export function splitOffJson(lines: string[]): { reports: Reading[]; rest: string[] } {
  const reports: Reading[] = [];
  const rest: string[] = [];
  // Go tests packages side by side, and their events mingle.
  const printedByPackage = new Map<string | undefined, string>();
  for (const line of lines) {
    const value = /^\[?\{"/.test(line) ? parseJson(line) : undefined;
    const report = value !== undefined && readJsonReport(value);
    if (report) reports.push(report);
    else if (value === undefined) rest.push(line);
    else if (Check(CargoMessage, value)) for (const part of linesOf(value.message.rendered)) rest.push(part);
    else if (Check(GoEvent, value))
      printedByPackage.set(value.Package, (printedByPackage.get(value.Package) ?? '') + (value.Output ?? ''));
    else rest.push(line);
  }
  return { reports, rest: rest.concat([...printedByPackage.values()].flatMap(linesOf)) };
}
