import { posix } from 'node:path';
import type { Diagnostic } from '@shared/domain/checks';
import { cutAtWord, type Problem } from './reading';

/** A hundred of them fit one message between processes. */
const MAX_MESSAGE_LENGTH = 400;
const MAX_NAME_LENGTH = 200;
const MAX_FRAMES = 6;
/** Of files with one name, so many are compared. */
const MAX_NAMESAKES = 200;
/** No real project has a longer path or a deeper package. They bound the work for each place. */
const MAX_PATH_LENGTH = 1024;
const MAX_FOLDER_DEPTH = 24;

type Locate = (given: string, folder?: string) => string | null;

/** Finds the project's file that a tool means, be it by a path from a package's folder or by its bare name. */
export function locatorOf(files: string[]): Locate {
  const known = new Set(files);
  let byName: Map<string, string[]> | undefined;
  return (given, folder = '') => {
    if (given.length > MAX_PATH_LENGTH) return null;
    const path = posix.normalize(given.replaceAll('\\', '/'));
    if (posix.isAbsolute(path)) return null;
    // A Go package's name ends in its folder.
    const parts = folder.slice(-MAX_PATH_LENGTH).split(/[\\/]/).slice(-MAX_FOLDER_DEPTH);
    const direct = [...parts.map((_, index) => posix.join(...parts.slice(index), path)), path].find((file) =>
      known.has(file),
    );
    if (direct) return direct;
    byName ??= Map.groupBy(files, (file) => posix.basename(file));
    const namesakes = byName.get(posix.basename(path)) ?? [];
    const [only, other] = namesakes.length > MAX_NAMESAKES ? [] : namesakes.filter((file) => file.endsWith(`/${path}`));
    return other === undefined ? (only ?? null) : null;
  };
}

function toDiagnostic(
  { severity, message, code, test, testFile: given, places, folder }: Problem,
  locate: Locate,
): Diagnostic {
  const testFile = given === undefined ? null : locate(given, folder);
  const frames = places.flatMap(({ path: named, line = null, column = null }) => {
    const path = locate(named, folder);
    return path === null ? [] : { path, line, column };
  });
  const [found] = frames;
  // A tool often names one line twice, in its heading and in the trace.
  const stack = frames
    .filter(
      ({ path, line }, index) => frames.findIndex((other) => other.path === path && other.line === line) === index,
    )
    .slice(0, MAX_FRAMES);
  // Such as a generated file: it is still worth naming.
  const isElsewhere = !found && (test ?? given) === undefined && places.length === 1;
  const elsewhere = isElsewhere ? `${places[0]?.path.slice(0, MAX_PATH_LENGTH)}: ` : '';
  return {
    severity,
    path: found?.path ?? testFile,
    line: found?.line ?? null,
    column: found?.column ?? null,
    message: cutAtWord(elsewhere + message, MAX_MESSAGE_LENGTH) || (test ? 'The test failed.' : 'The command failed.'),
    ...(code && { code: cutAtWord(code, MAX_NAME_LENGTH) }),
    ...(test && { test: cutAtWord(test, MAX_NAME_LENGTH) }),
    ...(testFile && { testFile }),
    ...(stack.length > 1 && { stack }),
  };
}

/** Tools repeat themselves in their summaries. */
export function toDiagnostics(problems: Problem[], locate: Locate): Diagnostic[] {
  const all = problems.map((problem) => toDiagnostic(problem, locate));
  const distinct = new Map<string, Diagnostic>();
  for (const diagnostic of all) {
    const key = JSON.stringify({ ...diagnostic, stack: undefined });
    if (!distinct.get(key)?.stack) distinct.set(key, diagnostic);
  }
  return [...distinct.values()];
}
