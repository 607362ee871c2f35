import { allPages, wholeText } from '@shared/api/file-paging';
import { MAX_ASKED_PATHS } from '@shared/domain/file-terms';
import type { GitMark, IndexMark, TreeEntry } from '@shared/domain/files';
import { pathPatterns, pathRules, patternMatcher } from '@shared/domain/path-rules';
import type { Broker } from '@shared/node/broker-client';
import { type Command, InvalidArgumentError } from 'commander';
import { findProject } from '../find-project';
import { action, type Invocation } from '../invocation';
import { inNamedProject } from '../project-path';
import { print, printJson, printToStderr, write } from '../terminal/output';
import { dim, localTime, oneLine, table } from '../terminal/text';

interface Options {
  task?: string;
  name?: string;
  within?: number;
  unmask?: boolean;
}

interface Target {
  broker: Broker;
  where: { projectId: string; taskId?: string };
  path: string;
}

const minutesIn: Record<string, number> = { m: 1, h: 60, d: 24 * 60, w: 7 * 24 * 60 };
const letters: Record<GitMark, string> = {
  modified: 'M',
  added: 'A',
  deleted: 'D',
  renamed: 'R',
  untracked: '?',
  conflicted: '!',
};

function minutes(value: string): number {
  const [, amount, unit = ''] = /^([1-9]\d{0,5})([mhdw])$/i.exec(value) ?? [];
  if (!amount) throw new InvalidArgumentError('Write it as 30m, 12h, 7d or 2w.');
  return Number(amount) * (minutesIn[unit.toLowerCase()] ?? 1);
}

async function targetOf(invocation: Invocation, given: string, { task }: Options): Promise<Target> {
  const { broker, projectId } = await findProject(invocation);
  return { broker, where: { projectId, taskId: task }, path: inNamedProject(invocation, given) };
}

async function indexMarksOf({ broker, where }: Target, entries: TreeEntry[]): Promise<IndexMark[]> {
  const marks: IndexMark[] = [];
  while (marks.length < entries.length) {
    const paths = entries.slice(marks.length, marks.length + MAX_ASKED_PATHS).map((entry) => entry.path);
    marks.push(...(await broker.call('files.indexMarks', { ...where, paths })));
  }
  return marks;
}

async function list(invocation: Invocation, given: string | undefined, options: Options): Promise<void> {
  const target = await targetOf(invocation, given ?? '.', options);
  const { broker, where, path: folder } = target;
  const { name, within: withinMinutes } = options;
  const found = await allPages((cursor) =>
    name === undefined && withinMinutes === undefined
      ? broker.call('files.list', { ...where, folder, cursor })
      : broker.call('files.filter', { ...where, folder, name: name ?? '', withinMinutes, cursor }),
  );
  const changes = await allPages((cursor) => broker.call('files.changes', { ...where, cursor }));
  const [git, index] = [new Map(changes.map((file) => [file.path, file.mark])), await indexMarksOf(target, found)];
  const { access } = await broker.call('projects.get', { projectId: where.projectId });
  const { sensitivePatterns: sensitivePaths } = await broker.call('settings.get', {});
  const { isReadable, isSensitive } = pathRules(pathPatterns(access, { denyPaths: [], sensitivePaths }));
  const isForbiddenFolder = patternMatcher(access.forbiddenPaths);

  const holdsChange = (folder: string): boolean => changes.some((file) => file.path.startsWith(`${folder}/`));
  const entries = found.map(({ path, kind, link = false, ignored = false }, row) => ({
    path,
    kind,
    git: git.get(path) ?? (kind === 'folder' && holdsChange(path) ? 'modified' : null),
    index: kind === 'file' ? (index[row] ?? null) : null,
    link,
    ignored,
    sensitive: isSensitive(path),
    forbidden: kind === 'folder' ? isForbiddenFolder(path) : !isReadable(path),
  }));
  if (invocation.json) return printJson({ entries });
  if (entries.length === 0) return printToStderr(dim('No files.'));
  const rows = entries.map((entry) => {
    const notes = new Set<string>(
      (['link', 'ignored', 'sensitive', 'forbidden'] as const).filter((note) => entry[note]),
    );
    if (entry.index && entry.index !== 'indexed' && entry.index !== 'pending') notes.add('not indexed');
    const name = oneLine(entry.path) + (entry.kind === 'folder' ? '/' : '');
    return [entry.git ? letters[entry.git] : ' ', name, notes.size > 0 ? dim([...notes].join(', ')) : ''];
  });
  print(table(rows));
}

/** Prints as it reads, so that no file is too large. */
async function printRows({ broker, where, path }: Target, isBinary: boolean): Promise<void> {
  for (let row = 0, total = 1; row < total;) {
    const page = await broker.call('files.rows', { ...where, path, row });
    const lines = page.rows.map(({ label, text }) => (label ? `\n${isBinary ? `${label}  ` : ''}${text}` : text));
    write(lines.join('').slice(row === 0 ? 1 : 0));
    [row, total] = [page.first + page.rows.length, page.rows.length > 0 ? page.total : 0];
  }
  print();
}

async function show(invocation: Invocation, given: string, options: Options): Promise<void> {
  const target = await targetOf(invocation, given, options);
  const { broker, where, path } = target;
  const file = await broker.call(options.unmask ? 'files.openUnmasked' : 'files.open', { ...where, path });
  const { kind, bytes, sensitive, form } = file;
  const text = kind === 'text' || kind === 'masked' ? await wholeText(broker, file) : null;
  if (invocation.json) return printJson({ path: file.path, kind, bytes, sensitive, ...form, text });
  if (kind === 'masked')
    printToStderr(dim('This file may hold secrets, so only its names are shown. Add --unmask for its text.'));
  if (text === null) await printRows(target, kind !== 'large');
  else write(text);
}

async function blame(invocation: Invocation, given: string, options: Options): Promise<void> {
  const { broker, where, path } = await targetOf(invocation, given, options);
  const ranges = await allPages((cursor) => broker.call('files.blame', { ...where, path, cursor }));
  const rows = ranges.map(({ line, endLine, commit }) => [
    endLine > line ? `${line}-${endLine}` : String(line),
    ...(commit
      ? [dim(commit.id.slice(0, 8)), localTime(commit.time).slice(0, 10), commit.author, commit.subject]
      : ['', '', '', dim('not committed')]),
  ]);
  invocation.report({ ranges }, () => table(rows) || 'No line of this file is committed.');
}

async function reveal(invocation: Invocation, given: string | undefined, options: Options): Promise<void> {
  const { broker, where, path } = await targetOf(invocation, given ?? '.', options);
  const revealed = await broker.call('files.reveal', { ...where, path });
  if (!revealed.opened && !invocation.json) printToStderr(dim('There is no desktop to open a file manager on.'));
  invocation.report(revealed, () => oneLine(revealed.path));
}

export function addFileCommands(program: Command): void {
  const code = program.command('code').description("look at the project's files, or at a task's");
  const add = (usage: string, description: string): Command =>
    code.command(usage).description(description).option('--task <id>', "look in a task's files");

  add('list [folder]', 'list a folder with its marks; with a filter, all matching files below it')
    .option('--name <words>', 'only paths that hold these words, or match a glob such as "*.ts"')
    .option('--within <age>', 'only files modified within this time, such as 30m, 12h, 7d or 2w', minutes)
    .action(action(list));
  add('show <path>', 'print a file in UTF-8; a sensitive one is masked, and a binary one is shown in hexadecimal')
    .option('--unmask', "print a sensitive file's text, which is recorded in the audit log")
    .action(action(show));
  add('blame <path>', 'print the commit that each range of lines comes from').action(action(blame));
  add('reveal [path]', 'show a file or a folder in the file manager, and print its path').action(action(reveal));
}
