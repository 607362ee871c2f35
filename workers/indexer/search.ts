import { shownPaths } from '@shared/domain/shown-paths';
import { ForgeError } from '@shared/errors';
import type { IndexerScope } from '@shared/workers/indexer';
import picomatch from 'picomatch';
import { selectFiles } from './file-list';
import { runRipgrep } from './ripgrep';

/** With the line limit, one search costs a model at most about 6,000 tokens. */
const MAX_MATCHES = 80;
/** Longer lines are nearly always generated. */
const MAX_LINE_CHARACTERS = 200;
/** Far below what any system allows in one argument. */
const MAX_PATTERN_CHARACTERS = 2000;

export interface Search {
  query: string;
  regex?: boolean;
  ignoreCase?: boolean;
  wholeWord?: boolean;
  glob?: string;
}

export interface SearchResult {
  /** By path, then by line. */
  matches: { path: string; line: number; text: string }[];
  matchingFiles: number;
  hasMore: boolean;
  /** False where time ran out before every file was searched. */
  complete: boolean;
}

function invalid(message: string, detail: string): ForgeError {
  return new ForgeError('INVALID_INPUT', message, { detail });
}

/** ripgrep draws the pattern before it names the cause, and then suggests flags that a caller cannot pass. */
function invalidRegex(complaint: string): ForgeError {
  const cause = /^error: (.*)/m.exec(complaint)?.[1] ?? complaint.split('\n')[0];
  return invalid(`The query is not a valid regular expression: ${cause}.`, 'Correct it, or search for literal text.');
}

function patternArguments({ query, regex, ignoreCase, wholeWord }: Search): string[] {
  if (/[\0\r\n]/.test(query)) {
    throw invalid('The query holds a line break or a NUL character.', 'Search for text from one line.');
  }
  return [
    '--crlf',
    ...(regex ? [] : ['--fixed-strings']),
    ...(ignoreCase ? ['--ignore-case'] : []),
    ...(wholeWord ? ['--word-regexp'] : []),
    // As a value of its own, because ripgrep drops a leading "=" after "--regexp=".
    '--regexp',
    query,
  ];
}

/** Reads a glob as ignore files do. ripgrep's own `--glob` is not used, because it brings ignored files back. */
function globMatcher(glob: string): (path: string) => boolean {
  if (glob.startsWith('!')) {
    const isExcluded = globMatcher(glob.replace(/^!+/, ''));
    return (path) => !isExcluded(path);
  }
  const pattern = glob.replace(/^\.?\/|^\.$|\/$/g, '');
  if (!pattern) return () => true;
  const anchored = /\/./.test(glob) ? pattern : `**/${pattern}`;
  const isMatch = picomatch([anchored, `${anchored}/**`], { dot: true });
  return (path) => isMatch(path);
}

/** Finds the matching files in parallel, and only then reads lines, in order, from the few that will be shown. */
export async function searchText(scope: IndexerScope, search: Search): Promise<SearchResult> {
  const { query, glob = '' } = search;
  if (Math.max(query.length, glob.length) > MAX_PATTERN_CHARACTERS) {
    throw invalid(`A query or a glob can have at most ${MAX_PATTERN_CHARACTERS} characters.`, 'Use a shorter one.');
  }
  const pattern = patternArguments(search);

  const found = await selectFiles(scope, ['--files-with-matches', ...pattern], search.regex ? invalidRegex : undefined);
  const isWanted = globMatcher(glob);
  // Not even named: whether a query matches would give a secret away one character at a time.
  const paths = found.paths.filter(isWanted).filter(shownPaths(scope.patterns));
  if (paths.length === 0) return { matches: [], matchingFiles: 0, hasMore: false, complete: found.complete };

  const { output, complete } = await runRipgrep(scope, [
    ...['--threads=1', '--text', '--with-filename', '--line-number', `--max-count=${MAX_MATCHES + 1}`],
    ...[`--max-columns=${MAX_LINE_CHARACTERS}`, '--max-columns-preview', ...pattern, '--'],
    // Without "./", a file named "-" would be read as standard input.
    ...paths.slice(0, MAX_MATCHES).map((path) => `./${path}`),
  ]);
  const matches = [...output.matchAll(/\.\/([^\0]+)\0(\d+):([^\n]*)\n/gy)].map(([, path = '', line, text = '']) => ({
    path,
    line: Number(line),
    text: text.trimEnd(),
  }));
  return {
    matches: matches.slice(0, MAX_MATCHES),
    matchingFiles: paths.length,
    hasMore: Math.max(matches.length, paths.length) > MAX_MATCHES,
    complete: found.complete && complete,
  };
}
