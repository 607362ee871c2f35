import fs from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import MarkdownIt from 'markdown-it';
import { expect, test, vi } from 'vitest';
import { createProgram } from '../../cli/program';

// The version is in `dist/`, which a unit test does without.
vi.mock(import('@shared/node/installation'), async (original) => ({
  ...(await original()),
  readBuildId: vi.fn().mockReturnValue({ version: '0.0.0' }),
}));

const root = path.resolve(import.meta.dirname, '../..');
const markdownIn = (folder: string): string[] =>
  fs
    .readdirSync(path.join(root, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => path.join(folder, name));

function readPage(file: string) {
  const blocks = new MarkdownIt().parse(fs.readFileSync(path.join(root, file), 'utf8'), {});
  const inline = blocks.flatMap(({ children }) => children ?? []);
  const headings = blocks.filter((_block, at) => blocks[at - 1]?.type === 'heading_open');
  const shellBlocks = blocks.filter(({ type, info }) => type === 'fence' && info === 'sh');
  return {
    file,
    anchors: headings.map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    ),
    links: inline.flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []).map(String),
    /** Spans of code, and the lines of shell blocks. */
    code: [
      ...inline.filter(({ type }) => type === 'code_inline').map(({ content }) => content),
      ...shellBlocks.flatMap(({ content }) => content.replaceAll('\\\n', ' ').split('\n')),
    ],
  };
}

const pages = ['.', 'docs', 'editors/vscode'].flatMap(markdownIn).map(readPage);
type Page = (typeof pages)[number];
const faults = (find: (page: Page) => string[]): string[] =>
  pages.flatMap((page) => find(page).map((fault) => `${page.file}: ${fault}`));

test('every link leads to a file, and to a heading of it', () => {
  function isBroken(link: string, from: string): boolean {
    const [target, anchor] = decodeURI(link).split('#');
    const file = target ? path.join(path.dirname(from), target) : from;
    if (!anchor) return !fs.existsSync(path.join(root, file));
    return !pages.find((page) => page.file === file)?.anchors.includes(anchor);
  }
  expect(faults(({ file, links }) => links.filter((link) => !URL.canParse(link) && isBroken(link, file)))).toEqual([]);
});

test('every source path that a page names exists', () => {
  // A path with a placeholder counts as far as its last plain folder.
  const sourcePath =
    /(?<![\w./-])(?:cli|editors|main|migrations|renderer|scripts|shared|tests|workers)\/(?:zh-CN|[a-z\d./-])*/g;
  const ofUsers = ['scripts/guard.js'];
  const isMissing = (file: string) => !ofUsers.includes(file) && !fs.existsSync(path.join(root, file));
  expect(faults(({ code }) => code.flatMap((text) => text.match(sourcePath) ?? []).filter(isMissing))).toEqual([]);
});

const program = createProgram(() => {});
const withDescendants = (command: Command): Command[] => [
  command,
  ...command.commands.filter((child) => !child.name().startsWith('__')).flatMap(withDescendants),
];
const flagsOf = (command: Command): string[] =>
  command.options.flatMap(({ short, long }) => [short ?? [], long ?? []].flat());
const childOf = (command: Command, word?: string) => command.commands.find((child) => child.name() === word);
/** The subcommands that run when none is named. */
const defaultOf = (command: Command) => childOf(command, Reflect.get(command, '_defaultCommandName') as string);

/** The words of a command line that the program would not know. */
function unknownWords(line: string): string[] {
  const words = line
    .replace(/"[^"]*"|'[^']*'/g, 'TEXT')
    .split(/ (?:#|--|\||<|>|&)(?: |$)/)[0]!
    .split(/[\s[\]|)]+/)
    .filter(Boolean);
  let command = program;
  for (let child; (child = childOf(command, words[0])); words.shift()) command = child;
  const runs = defaultOf(command) ?? command;
  const wantsSubcommand = command.commands.length > 0 && runs.registeredArguments.length === 0;
  if (wantsSubcommand && /^[a-z]/.test(words[0] ?? '')) return [words[0]!];
  const known = ['--help', ...flagsOf(runs)];
  return words.filter((word) => /^--?[a-z]/i.test(word) && !known.includes(word));
}

test('every command line that a page shows has only commands and options that exist', () => {
  const lines = ({ code }: Page) =>
    code.flatMap((text) => /(?:^|[\s(])forgepilot (?!forgepilot)(.*)/.exec(text)?.[1] ?? []);
  expect(faults((page) => lines(page).filter((line) => unknownWords(line).length > 0))).toEqual([]);
});

test('every command and option is on a page that names its top command', () => {
  const wordsOfPages = pages.map(({ code }) => new Set(code.join(' ').split(/[^\w-]+/)));
  const missing = program.commands.flatMap((top) => {
    const isNamed = (word: string) => wordsOfPages.some((words) => words.has(top.name()) && words.has(word));
    return withDescendants(top).flatMap((command) => {
      if (command.name().startsWith('__')) return [];
      const isImplied = command === defaultOf(command.parent!);
      // Of an option and its opposite, or its short form, one is enough.
      const spellings = command.options.map(({ short, long = '' }) =>
        [long, short ?? '', long.replace('--no-', '--'), long.replace('--', '--no-')].filter(Boolean),
      );
      const common = spellings.filter((forms) => !forms.includes('-C') && !forms.includes('--json'));
      return [...(isImplied ? [] : [[command.name()]]), ...common]
        .filter((forms) => !forms.some(isNamed))
        .map(([word]) => `${top.name()} ${command.name()}: ${word}`);
    });
  });
  expect(missing).toEqual([]);
});
