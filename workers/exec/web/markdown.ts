// HTML as Markdown for a model to read. Nothing in it is run or loaded.
import { ForgeError } from '@shared/errors';
import { withinTime } from '@shared/node/time-limit';
import TurndownService from 'turndown';

/** The little of the DOM that is used here. */
interface Tag {
  nodeName: string;
  ownerDocument: { body: Tag };
  firstElementChild: Tag | null;
  nextElementSibling: Tag | null;
  firstChild: Tag | null;
  nextSibling: Tag | null;
  textContent: string | null;
  getAttribute(name: string): string | null;
  hasAttribute(name: string): boolean;
  closest(selector: string): Tag | null;
  querySelector(selector: string): Tag | null | undefined;
}

interface Survey {
  title: string;
  base: URL;
  hasMain: boolean;
}

/** Real pages stay under 100. The conversion recurses, and its cost grows with the depth. */
const MAX_DEPTH = 256;
/** The model waits for the page meanwhile. */
const CONVERSION_LIMIT_MS = 10_000;

const unread = new Set('SCRIPT STYLE NOSCRIPT TEMPLATE SVG IFRAME CANVAS SELECT TEXTAREA TITLE BASE'.split(' '));
const furniture = new Set(['NAV', 'FOOTER', 'ASIDE']);
const lineTags = new Set(['DIV', 'P', 'LI', 'TR']);
const inOneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

function requireShallow(tag: Tag, depth = 0): void {
  if (depth > MAX_DEPTH)
    throw new ForgeError('QUOTA_EXCEEDED', `The page nests its elements more than ${MAX_DEPTH} deep.`);
  for (let child = tag.firstElementChild; child; child = child.nextElementSibling) requireShallow(child, depth + 1);
}

function surveyPage({ ownerDocument: { body } }: Tag, url: URL): Survey {
  requireShallow(body);
  return {
    title: inOneLine(body.querySelector('title')?.textContent ?? ''),
    base: URL.parse(body.querySelector('base')?.getAttribute('href') ?? '', url.href) ?? url,
    hasMain: Boolean(body.querySelector('main')),
  };
}

const isUnread = (tag: Tag): boolean => unread.has(tag.nodeName.toUpperCase()) || tag.hasAttribute('hidden');

/** Highlighters end a line with a `<br>`, or put a `<div>` around it, where the text itself has no line end. */
function codeOf(pre: Tag): string {
  const pieces: string[] = [];
  const endLine = (): void => void (pieces.at(-1)?.endsWith('\n') === false && pieces.push('\n'));
  function read(parent: Tag): void {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node.nodeName === '#text' && node.textContent) pieces.push(node.textContent);
      if (node.nodeName.startsWith('#') || isUnread(node)) continue;
      if (node.nodeName === 'BR') pieces.push('\n');
      const isLine = lineTags.has(node.nodeName);
      if (isLine) endLine();
      read(node);
      if (isLine) endLine();
    }
  }
  read(pre);
  return pieces.join('').trimEnd();
}

function codeBlock(tag: Tag): string {
  const code = codeOf(tag);
  const classes = [tag, tag.querySelector('code')].map((each) => each?.getAttribute('class')).join(' ');
  const longest = (code.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `\n\n${fence}${/\blang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1] ?? ''}\n${code}\n${fence}\n\n`;
}

function addTableRules(service: TurndownService): void {
  const headed = new Set<Tag | null>();
  service.addRule('cell', {
    filter: ['th', 'td'],
    replacement: (content) => ` ${inOneLine(content).replaceAll('|', '\\|')} |`,
  });
  service.addRule('row', {
    filter: 'tr',
    replacement(content, row: Tag) {
      const table = row.closest('table');
      const rule = headed.has(table) ? '' : `\n|${' --- |'.repeat(content.split(' |').length - 1)}`;
      headed.add(table);
      return `\n|${content}${rule}\n`;
    },
  });
  service.addRule('rows', { filter: ['thead', 'tbody', 'tfoot'], replacement: (content) => content });
}

function convert(html: string, url: URL): { title: string; text: string } {
  const service = new TurndownService({ headingStyle: 'atx', bulletListMarker: '-', hr: '---' });
  // Backslashes would spoil the names that a model copies, and nothing renders this text.
  service.escape = (text) => text;
  // The library parses the page, and shows it first to a rule.
  let page: Survey | undefined;
  const pageOf = (tag: Tag): Survey => (page ??= surveyPage(tag, url));

  function linked(words: string, tag: Tag, attribute: string): string | undefined {
    const given = tag.getAttribute(attribute) ?? '#';
    const target = given.startsWith('#') ? null : URL.parse(given, pageOf(tag).base.href);
    return words && target && /^https?:$/.test(target.protocol) ? `[${words}](${target.href})` : undefined;
  }

  addTableRules(service);
  service.addRule('code', { filter: 'pre', replacement: (_content, tag: Tag) => codeBlock(tag) });
  service.addRule('link', {
    filter: 'a',
    replacement: (content, tag: Tag) => linked(inOneLine(content), tag, 'href') ?? content,
  });
  service.addRule('image', {
    filter: 'img',
    replacement(_content, tag: Tag) {
      const words = inOneLine(tag.getAttribute('alt') ?? '');
      return linked(words, tag, 'src')?.replace(/^/, '!') ?? words;
    },
  });
  // The last rule is tried first, so this one sees every tag.
  service.addRule('unread', {
    filter(tag: Tag) {
      const isBesideMain = pageOf(tag).hasMain && furniture.has(tag.nodeName) && !tag.closest('main');
      return isBesideMain || isUnread(tag);
    },
    replacement: () => '',
  });
  // Blank tags meet no rule, so one that draws nothing goes first and has the page surveyed.
  const text = service.turndown(`<wbr>${html}`);
  return { title: page?.title ?? '', text };
}

export function htmlToMarkdown(html: string, url: URL, limitMs = CONVERSION_LIMIT_MS): { title: string; text: string } {
  return withinTime(
    limitMs,
    () => convert(html, url),
    () => new ForgeError('QUOTA_EXCEEDED', `The page could not be converted in ${limitMs / 1000} seconds.`),
  );
}
