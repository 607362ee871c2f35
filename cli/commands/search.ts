import type { Command } from 'commander';
import type { TextQuery } from '@shared/domain/search';
import { type ExitCode, UsageError } from '../exit-codes';
import { findProject } from '../find-project';
import { action, type Invocation } from '../invocation';
import { printMatches, printMatchesAsJson } from '../match-stream';
import { inNamedProject } from '../project-path';
import { print, printJson, printToStderr } from '../terminal/output';
import { dim, lines } from '../terminal/text';
import { readStartOfStandardInput } from '../uploads';
import { describeDefinitions, describeFoundFile, describeOutline, describeRankedFile } from '../views/search';
import { collect, wholeNumber } from './options';

const DEFAULT_MATCHES = 100;
const DEFAULT_RESULTS = 20;
/** The most that the broker gives of a ranked list, and takes of a request. */
const MAX_RESULTS = 200;
const MAX_REQUEST_LENGTH = 200_000;
/** An answer that takes longer than this is explained. */
const PATIENCE_MS = 1000;

interface Options {
  limit: number;
  task?: string;
}

interface MatchOptions extends Options, Pick<TextQuery, 'regex' | 'ignoreCase' | 'wholeWord'> {
  glob?: string[];
  type?: string[];
}

const ranked = ({ limit, task }: Options): { limit: number; taskId?: string } => ({
  limit: Math.min(limit || MAX_RESULTS, MAX_RESULTS),
  taskId: task,
});

/** An empty list leaves standard output empty. */
function reportList({ json }: Invocation, value: object, text: string, whenEmpty: string): void {
  if (json) printJson(value);
  else if (text) print(text);
  else printToStderr(dim(whenEmpty));
}

async function search(invocation: Invocation, query: string, options: MatchOptions): Promise<ExitCode | void> {
  const { regex, ignoreCase, wholeWord, glob: globs, type: types, task: taskId, limit } = options;
  const { broker, projectId } = await findProject(invocation);
  const asked = { query, regex, ignoreCase, wholeWord, globs, types };
  const first = await broker.call('search.text', { projectId, taskId, ...asked, limit: limit || undefined });
  return invocation.json ? printMatchesAsJson(broker, first) : printMatches(broker, first);
}

function references(invocation: Invocation, name: string, options: MatchOptions): Promise<ExitCode | void> {
  if (!invocation.json) printToStderr(dim('Name-based: every line with this whole word, whatever it means there.'));
  return search(invocation, name, { ...options, wholeWord: true });
}

async function files(invocation: Invocation, words: string[], options: Options): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  const found = await broker.call('search.files', { projectId, query: words.join(' '), ...ranked(options) });
  reportList(invocation, { files: found }, lines(...found.map(describeFoundFile)), 'No file has such a name.');
}

async function symbols(invocation: Invocation, query: string, options: Options): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  const found = await broker.call('search.symbols', { projectId, query, ...ranked(options) });
  reportList(invocation, { symbols: found }, describeDefinitions(found), 'No definition has such a name.');
}

async function outline(invocation: Invocation, file: string, { task: taskId }: Options): Promise<void> {
  const { broker, projectId } = await findProject(invocation);
  const where = { projectId, taskId, path: inNamedProject(invocation, file) };
  let page = await broker.call('search.outline', where);
  const whole = { symbols: page.symbols, imports: page.imports };
  while (page.truncated && page.symbols.length > 0) {
    page = await broker.call('search.outline', { ...where, offset: whole.symbols.length });
    whole.symbols.push(...page.symbols);
  }
  invocation.report(whole, () => describeOutline(whole));
}

async function context(invocation: Invocation, given: string, options: Options): Promise<void> {
  const request = given === '-' ? await readStartOfStandardInput(MAX_REQUEST_LENGTH) : given;
  const text = request.trim().slice(0, MAX_REQUEST_LENGTH);
  if (!text) throw new UsageError('The request is empty.', 'Describe the change, or pipe a report in and give "-".');
  const { broker, projectId } = await findProject(invocation);
  const explainWait = async (): Promise<void> => {
    const { state } = await broker.call('index.status', { projectId });
    if (state === 'listing' || state === 'text') printToStderr(dim('Waiting for the index, which is being built…'));
  };
  const timer = setTimeout(() => void explainWait().catch(() => {}), PATIENCE_MS);
  const found = await broker
    .call('search.context', { projectId, text, ...ranked(options) })
    .finally(() => clearTimeout(timer));
  reportList(invocation, { files: found }, lines(...found.map(describeRankedFile)), 'No file seems relevant.');
}

export function addSearchCommands(program: Command): void {
  const add = (usage: string, description: string): Command =>
    program.command(usage).description(description).option('--task <id>', "look in a task's files");
  const addRanked = (usage: string, description: string): Command =>
    add(usage, description).option(
      '--limit <n>',
      `at most this many; 0 is ${MAX_RESULTS}`,
      wholeNumber(),
      DEFAULT_RESULTS,
    );
  const addMatching = (usage: string, description: string): Command =>
    add(usage, description)
      .option('--limit <n>', 'at most this many lines; 0 is all', wholeNumber(), DEFAULT_MATCHES)
      .option('-g, --glob <glob>', 'only these paths, or with ! not these (repeatable)', collect)
      .option('-t, --type <type>', 'only this kind of file, such as ts or py (repeatable)', collect);

  addMatching('search <text>', 'print the lines that hold a text')
    .option('--regex', "the text is a regular expression, in ripgrep's syntax")
    .option('-i, --ignore-case', 'match any letter case')
    .option('-w, --whole-word', 'match whole words only')
    .addHelpText('after', '\nPut -- before a text that begins with a dash: forgepilot search -i -- --force')
    .action(action(search));
  addRanked('files <query...>', 'find files by some letters of their paths').action(action(files));
  addRanked('symbols <name>', 'find definitions, best first').action(action(symbols));
  addMatching('references <name>', 'print the lines that use a name (name-based)').action(action(references));
  add('outline <path>', "print a file's symbols and imports").action(action(outline));
  addRanked('context <text>', 'rank the files for a request; "-" reads standard input').action(action(context));
}
