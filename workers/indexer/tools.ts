import { stat } from 'node:fs/promises';
import { formatCommand } from '@shared/domain/command-line';
import { shownPaths } from '@shared/domain/shown-paths';
import { ForgeError } from '@shared/errors';
import { resolveWorkspacePath } from '@shared/node/workspace-path';
import type { ToolHandlers } from '@shared/tools';
import type { IndexerScope } from '@shared/workers/indexer';
import { detect } from './detection';
import { type FileList, listShownFiles } from './file-list';
import { RIPGREP_TIME_LIMIT_SECONDS } from './ripgrep';
import { type SearchResult, searchText } from './search';

/** More names than this tell a model nothing that a search would not. */
const MAX_LISTED_ENTRIES = 300;

const unfinished = `[Cut short: the project is too large to go through in ${RIPGREP_TIME_LIMIT_SECONDS} seconds.]`;

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function describeMatches({ matches, matchingFiles, hasMore, complete }: SearchResult): string {
  const lines = matches.map(({ path, line, text }) => `${path}:${line}:${text}`);
  if (lines.length === 0) lines.push('No matches. Ignored, binary, sensitive and forbidden files are not searched.');
  if (hasMore) {
    const files = counted(matchingFiles, 'file');
    lines.push(`[Cut after ${matches.length} lines; there are matches in ${files}. Narrow the query or give a glob.]`);
  }
  if (!complete) lines.push(unfinished);
  return lines.join('\n');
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

export const indexerTools: ToolHandlers<'indexer', IndexerScope> = {
  async list_directory({ path }, scope) {
    const { absolute, relative } = await resolveWorkspacePath(scope.root, path || '.');
    const [files, entry] = await Promise.all([listShownFiles(scope), stat(absolute).catch(() => null)]);
    if (entry?.isDirectory()) return describeFolder(files, relative);
    throw new ForgeError('INVALID_INPUT', entry ? `"${relative}" is a file.` : `There is no folder "${relative}".`, {
      detail: entry ? 'Use read_file to read it.' : 'List the folder above it to see what is there.',
    });
  },

  search_text: async ({ query, regex, ignoreCase, glob }, scope) =>
    describeMatches(await searchText(scope, { query, regex, ignoreCase, glob })),

  find_references: async ({ symbol }, scope) =>
    describeMatches(await searchText(scope, { query: symbol, wholeWord: true })),

  async get_project_summary(_args, scope) {
    const files = await listShownFiles(scope);
    const { fileCount, languages, buildTools, checks, problems } = await detect(
      scope.root,
      files,
      shownPaths(scope.patterns),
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
