import { stat } from 'node:fs/promises';
import { formatCommand } from '@shared/domain/command-line';
import type { Match, TextQuery } from '@shared/domain/search';
import { shownPaths } from '@shared/domain/shown-paths';
import { ForgeError } from '@shared/errors';
import { resolveWorkspacePath } from '@shared/node/workspace-path';
import type { ToolHandlers } from '@shared/tools';
import { detect } from './detection';
import type { FileList } from './file-list';
import { describeSymbols } from './symbols/tool';
import { cancelSearch, moreMatches, startSearch } from './text/pager';
import type { View } from './view';

/** With the line limit, one search costs a model at most about 6,000 tokens. */
const MAX_MATCHES = 80;
const MAX_LINE_CHARACTERS = 200;
/** With lines around them, fewer matches are given, so that a result is about as long as without. */
const MAX_CONTEXT_LINES = 10;
const MAX_LINES_WITH_CONTEXT = 240;
/** Only a regex without a literal, on a huge or a remote folder, comes near it. */
const SEARCH_TIME_LIMIT_SECONDS = 20;
/** More names than this tell a model nothing that a search would not. */
const MAX_LISTED_ENTRIES = 300;

const unfinished = '[The project is too large, so some of its files were left out.]';

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function describeMatch({ path, line, column, length, text, textColumn }: Match): string {
  if (textColumn === undefined && text.length <= MAX_LINE_CHARACTERS) return `${path}:${line}:${text.trimEnd()}`;
  const start = column - (textColumn ?? 1);
  const from = Math.max(0, start - MAX_LINE_CHARACTERS / 4);
  const to = from + MAX_LINE_CHARACTERS;
  const end = Math.min(start + length, to);
  // A word that is cut may be a part of a secret, which no mask would know.
  const before = text.slice(from, start).replace(from > 0 ? /^[^\s"'`,;()]+/ : /^/, '');
  const after = text.slice(end, to).replace(to < text.length ? /[^\s"'`,;()]+$/ : /$/, '');
  return `${path}:${line}:${(before + text.slice(start, end) + after).toWellFormed()} [part of a long line]`;
}

/** As grep prints them. A long line is left out whole, because a cut could split a secret. */
function withContext(view: View, matches: Match[], contextLines: number): string[] {
  return [...Map.groupBy(matches, ({ path }) => path)].flatMap(([path, inFile]) => {
    const texts =
      view
        .read(view.require(path))
        ?.toString()
        .replace(/\r?\n$/, '')
        .split('\n') ?? [];
    const shown = new Map<number, string>();
    for (const { line } of inFile) {
      for (let near = Math.max(1, line - contextLines); near <= Math.min(texts.length, line + contextLines); near++) {
        const text = texts[near - 1]?.trimEnd() ?? '';
        shown.set(near, `${path}-${near}-${text.length > MAX_LINE_CHARACTERS ? '[a long line]' : text}`);
      }
    }
    for (const match of inFile) shown.set(match.line, describeMatch(match));
    return [...shown.values()];
  });
}

async function describeMatches(view: View, query: TextQuery, contextLines = 0): Promise<string> {
  const deadline = Date.now() + SEARCH_TIME_LIMIT_SECONDS * 1000;
  const limit = Math.min(MAX_MATCHES, Math.floor(MAX_LINES_WITH_CONTEXT / (2 * contextLines + 1)));
  let page = await startSearch(view, query, limit);
  const matches = [...page.matches];
  while (page.next && Date.now() < deadline) matches.push(...(page = await moreMatches(page.next)).matches);
  if (page.next) cancelSearch(page.next);

  const lines = contextLines > 0 ? withContext(view, matches, contextLines) : matches.map(describeMatch);
  if (lines.length === 0)
    lines.push('No matches. Ignored, binary, sensitive and forbidden files, and those over 2 MB, are not searched.');
  if (page.truncated)
    lines.push(`[Cut after ${matches.length} lines, in the order of their paths. Narrow the query or give a glob.]`);
  if (page.next)
    lines.push(`[Stopped after ${SEARCH_TIME_LIMIT_SECONDS} seconds. Use a simpler query or give a glob.]`);
  if (!view.isComplete) lines.push(unfinished);
  return lines.join('\n');
}

function listOf({ files, isComplete }: View): FileList {
  return { paths: files.map(({ path }) => path), complete: isComplete };
}

function describeFolder({ paths, complete }: FileList, folder: string): string {
  const prefix = folder === '.' ? '' : `${folder}/`;
  const files: string[] = [];
  const filesBelow = new Map<string, number>();
  for (const path of paths.filter((path) => path.startsWith(prefix))) {
    const subfolder = path.slice(0, path.indexOf('/', prefix.length) + 1);
    if (subfolder) filesBelow.set(subfolder, (filesBelow.get(subfolder) ?? 0) + 1);
    else files.push(path);
  }
  const entries = [...[...filesBelow].map(([name, count]) => `${name} (${counted(count, 'file')})`), ...files];
  const lines = entries.slice(0, MAX_LISTED_ENTRIES);
  if (entries.length === 0) lines.push('The folder is empty, or all that it holds is ignored or hidden from tasks.');
  if (entries.length > lines.length) {
    lines.push(`[Cut after ${lines.length} of ${entries.length} entries. Use search_text with a glob for the rest.]`);
  }
  if (!complete) lines.push(unfinished);
  return lines.join('\n');
}

export const indexerTools: ToolHandlers<'indexer', View> = {
  async list_directory({ path }, view) {
    const { absolute, relative } = await resolveWorkspacePath(view.root, path || '.');
    const entry = await stat(absolute).catch(() => null);
    if (entry?.isDirectory()) return describeFolder(listOf(view), relative);
    throw new ForgeError('INVALID_INPUT', entry ? `"${relative}" is a file.` : `There is no folder "${relative}".`, {
      detail: entry ? 'Use read_file to read it.' : 'List the folder above it to see what is there.',
    });
  },

  search_text: ({ query, regex, ignoreCase, glob, contextLines = 0 }, view) =>
    describeMatches(
      view,
      { query, regex, ignoreCase, globs: glob ? [glob] : [] },
      Math.min(contextLines, MAX_CONTEXT_LINES),
    ),

  search_symbols: ({ query }, view) => describeSymbols(view, query),

  find_references: ({ symbol }, view) => describeMatches(view, { query: symbol, wholeWord: true }),

  async get_project_summary(_args, view) {
    const files = listOf(view);
    const { fileCount, languages, buildTools, checks, problems } = await detect(
      view.root,
      files,
      shownPaths(view.scope.patterns),
    );
    const listed = (items: string[]): string => items.join(', ') || 'none found';
    return [
      `Files: ${fileCount}`,
      `Languages: ${listed(languages.map(({ name, files }) => `${name} (${counted(files, 'file')})`))}`,
      `Build tools: ${listed(buildTools)}`,
      `Checks: ${listed(checks.map((check) => `${formatCommand(check)} (${check.kind})`))}`,
      ...problems.map(({ path, message }) => `Problem in ${path}: ${message}`),
      '',
      'Top level:',
      describeFolder(files, '.'),
    ].join('\n');
  },
};
