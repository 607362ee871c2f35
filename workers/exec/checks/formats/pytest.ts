import { blocks, countsIn, type Format, matches, messageOf, type Place, place, type Problem } from '../reading';

/** Outermost first. */
export function pythonFrames(lines: string[]): Place[] {
  return matches(lines, /^(\S[^:]*\.py):(\d+):/).map(([path, line]) => place(path, line));
}

/** A section's title, as the summary would name its test. Parameters may hold dots. */
function testOf(title: string): string {
  const [, name = '', parameters = ''] = /^(?:ERROR at \w+ of )?([^[]*)(.*)/.exec(title) ?? [];
  return name.replaceAll('.', ' > ') + parameters;
}

export const pytest: Format = (lines) => {
  const sections = blocks(lines, /^_+ ([^_ ].*|_\w.*) _+$/, /^(?:={3}|-{3,} Captured)/);
  const traced = sections.flatMap(({ head: [title = ''], body }): Problem[] => {
    const frames = pythonFrames(body);
    const message = messageOf(matches(body, /^E {3}(.*)/).flat());
    const unloaded = /^ERROR collecting (.*)/.exec(title)?.[1];
    if (!message && frames.length === 0) return [];
    const [test, testFile] = unloaded ? [undefined, unloaded] : [testOf(title), frames[0]?.path];
    return [{ severity: 'error', test, testFile, message, places: frames.toReversed() }];
  });

  // With --tb=no or --tb=line, the summary alone names them.
  const known = new Set(traced.map(({ test, testFile }) => test ?? testFile));
  const listed = matches(lines, /^(?:FAILED|ERROR) ([^\s:]+\.py)(?:::([^\s[]+(?:\[.*?\])?))?(?: - (.*))?$/).map(
    ([testFile, id, message = '']): Problem => ({
      severity: 'error',
      test: id?.replace(/^[^[]*/, (name) => name.replaceAll('::', ' > ')),
      testFile,
      message,
      places: [],
    }),
  );
  const summaries = matches(lines, /^(?:=+ )?((?:\d+ [a-z]+(?:, )?){1,9}) in [\d.]+s\b/);
  return {
    problems: [...traced, ...listed.filter(({ test, testFile }) => !known.has(test ?? testFile))],
    counts: summaries.map(([text = '']) => countsIn(text.replace(' error', ' failed'))),
    stoppedEarly: lines.some((line) => /^!+ (?:Interrupted|stopping after)/.test(line)),
  };
};
