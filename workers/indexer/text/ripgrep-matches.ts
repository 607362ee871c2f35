import type { Match, TextQuery } from '@shared/domain/search';
import { ForgeError } from '@shared/errors';
import type { IndexerScope } from '@shared/workers/indexer';
import { streamRipgrep } from '../ripgrep';
import { matchOf } from './match';

/** A noncharacter, which ripgrep puts after each match of a regex to show how long it is. */
const MATCH_END = '\ufdd0';

/** ripgrep draws the pattern before it names the cause, and then suggests flags that a caller cannot pass. */
function invalidRegex(complaint: string): ForgeError {
  const cause = /^error: (.*)/m.exec(complaint)?.[1] ?? complaint.split('\n')[0]?.replace(/\.$/, '');
  return new ForgeError('INVALID_INPUT', `The query is not a valid regular expression: ${cause}.`, {
    detail: 'Correct it, or search for literal text.',
  });
}

function argumentsFor({ query, regex, ignoreCase, wholeWord }: TextQuery): string[] {
  return [
    // With one thread it keeps the order of the files.
    ...['--threads=1', '--no-mmap', '--crlf', '--text', '--with-filename', '--line-number', '--column'],
    regex ? `--replace=\${0}${MATCH_END}` : '--fixed-strings',
    ...(ignoreCase ? ['--ignore-case'] : []),
    ...(wholeWord ? ['--word-regexp'] : []),
    // As a value of its own, because ripgrep drops a leading "=" after "--regexp=".
    ...['--regexp', query],
  ];
}

/** `records` are whole, and decoded byte for byte: `./path NUL line:column:text LF`. */
function parseRecords(records: string, { query, regex }: TextQuery): Match[] {
  const beyondAscii = /[\x80-\xff]/;
  const decode = (bytes: string): string => (beyondAscii.test(bytes) ? Buffer.from(bytes, 'latin1').toString() : bytes);
  const matches: Match[] = [];
  let [lastName, path] = ['', ''];
  for (const [, name = '', line, column, bytes = ''] of records.matchAll(
    /\.\/([^\0]+)\0(\d+):(?:(\d+):)?([^\n]*)\n/gy,
  )) {
    if (name !== lastName) path = decode((lastName = name));
    const marked = decode(bytes);
    const offset = Number(column ?? 1) - 1;
    const start = marked === bytes ? offset : decode(bytes.slice(0, offset)).length;
    const length = regex ? Math.max(0, marked.indexOf(MATCH_END, start) - start) : query.length;
    matches.push(matchOf(path, Number(line), regex ? marked.replaceAll(MATCH_END, '') : marked, start, length));
  }
  return matches;
}

/** A path may hold a line break, but the text that follows its NUL holds none. */
function endOfWholeRecords(output: string): number {
  const lastNul = output.lastIndexOf('\0', output.lastIndexOf('\n'));
  return lastNul === -1 ? 0 : output.indexOf('\n', lastNul) + 1;
}

/** Starts ripgrep at once. With no paths it only judges the query. */
export function matchWithRipgrep(
  scope: IndexerScope,
  query: TextQuery,
  paths: string[],
  signal: AbortSignal,
): AsyncGenerator<Match[]> {
  // Without "./", a file named "-" would be read as standard input.
  const files = paths.length > 0 ? paths.map((path) => `./${path}`) : ['-'];
  const output = streamRipgrep(
    scope,
    [...argumentsFor(query), '--', ...files],
    signal,
    query.regex ? invalidRegex : undefined,
  );
  return (async function* () {
    let rest = '';
    for await (const chunk of output) {
      rest += chunk.toString('latin1');
      if (!chunk.includes(10)) continue;
      const end = endOfWholeRecords(rest);
      const records = rest.slice(0, end);
      rest = rest.slice(end);
      yield parseRecords(records, query);
    }
  })();
}
