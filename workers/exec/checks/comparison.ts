import { hash } from 'node:crypto';
import { type Diagnostic, origins, type TestCounts } from '@shared/domain/checks';

/** All that was read of one run. Stored beside its output. */
export interface RunRecord {
  passed: boolean;
  diagnostics: Diagnostic[];
  tests: TestCounts | null;
  coverage: number | null;
  stoppedEarly: boolean;
  passedTests: string[];
  /** Of the whole output, where the diagnostics may not tell all that went wrong. */
  digest: string | null;
}

/** What differs between two runs of the same failure: times, addresses, temporary files, and lines that have moved. */
const fleeting =
  /0x[\da-f]+|(?<![\d.])\d[\d.]{0,20} ?(?:m?s|µs)\b|duration_ms:? [\d.]+|\d{4}-\d\d-\d\dT[\d:.]+|:\d+(?::\d+)?|\bline \d+|\/tmp\/\S+|(?<!\S)\S{0,1000}-debug-\d+\.log/g;

export function digestOf(output: string): string {
  return hash('sha256', output.replace(fleeting, ''));
}

/** A test is itself whatever it says. Any other problem is known by its words, since its line moves with each edit. */
function identityOf({ severity, path, testFile, test, code, message }: Diagnostic): string {
  if (test !== undefined) return JSON.stringify([testFile ?? path, test]);
  return JSON.stringify([severity, testFile ?? path, code, message.replace(fleeting, '')]);
}

const wordingOf = (diagnostic: Diagnostic): string => identityOf(diagnostic) + diagnostic.message.replace(fleeting, '');

/** Each problem of the baseline accounts for one now, so a second copy of an old error is new. */
export function withOrigins(now: RunRecord, before: RunRecord): Diagnostic[] {
  const left = new Map<string, number>();
  for (const key of before.diagnostics.map(wordingOf)) left.set(key, (left.get(key) ?? 0) + 1);
  const failedTests = new Set(before.diagnostics.filter(({ test }) => test !== undefined).map(identityOf));
  const isUnexplained = now.digest !== null && !before.passed;
  return now.diagnostics.map((diagnostic): Diagnostic => {
    const key = wordingOf(diagnostic);
    const count = left.get(key) ?? 0;
    left.set(key, count - 1);
    if (isUnexplained && diagnostic.severity === 'error')
      return { ...diagnostic, origin: now.digest === before.digest ? 'old' : 'changed' };
    if (count > 0 && (!before.passed || diagnostic.severity === 'warning')) return { ...diagnostic, origin: 'old' };
    return { ...diagnostic, origin: failedTests.has(identityOf(diagnostic)) ? 'changed' : 'new' };
  });
}

/** Lists are cut short, and the many cases of one parametrised test would crowd out every other failure. */
const TESTS_OF_ONE_PLACE = 2;

/** Errors, then further tests that fail at one place, then warnings; in each, new ones first. */
export function gravestFirst(diagnostics: Diagnostic[]): Diagnostic[] {
  const seen = new Map<string, number>();
  function rankOf({ severity, origin = 'new', test, path, line }: Diagnostic): number {
    const place = JSON.stringify([origin, path, line]);
    const earlier = test === undefined || line === null ? 0 : (seen.get(place) ?? 0);
    seen.set(place, earlier + 1);
    const group = severity !== 'error' ? 2 : Number(earlier >= TESTS_OF_ONE_PLACE);
    return group * origins.length + origins.indexOf(origin);
  }
  return diagnostics
    .map((diagnostic) => ({ diagnostic, rank: rankOf(diagnostic) }))
    .sort((one, other) => one.rank - other.rank)
    .map(({ diagnostic }) => diagnostic);
}
