import { clipEnd } from '@shared/domain/clip';
import type { FileEntry } from '../catalog/entry';
import type { View } from '../view';

/** Two or three lines of the window. */
export const MAX_QUOTE_LENGTH = 300;
/** A description comes early, or not at all. */
const MAX_SEARCHED_LINES = 150;
const MAX_SEARCHED_LINE_LENGTH = 1000;
/** Shorter ones are captions, such as "Documentation" or a row of links. */
const MIN_PARAGRAPH_LENGTH = 20;

export interface Quote {
  text: string;
  path: string;
  line: number;
}

export function textOf(view: View, file: FileEntry): string {
  return view.read(file)?.toString().replaceAll('\r\n', '\n') ?? '';
}

export function countLines(text: string): number {
  let count = text === '' || text.endsWith('\n') ? 0 : 1;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** The line of the first of these that the text holds. */
export function lineOf(text: string, ...needles: string[]): number | undefined {
  const needle = needles.find((candidate) => text.includes(candidate));
  return needle ? countLines(text.slice(0, text.indexOf(needle) + needle.length)) : undefined;
}

/** As many whole names as fit. */
export function listOf(names: string[], maxLength: number = MAX_QUOTE_LENGTH): string {
  let length = 0;
  const end = names.findIndex((name) => (length += name.length + ', '.length) > maxLength);
  return (end === -1 ? names : [...names.slice(0, end), '…']).join(', ');
}

/** Whole sentences, where any fit. */
export function shorten(text: string, maxLength: number = MAX_QUOTE_LENGTH): string {
  const plain = text.replace(/\s+/g, ' ').trim();
  if (plain.length <= maxLength) return plain;
  return /^.{30,}(?:[.!?](?= )|。)/.exec(plain.slice(0, maxLength))?.[0] ?? clipEnd(plain, maxLength);
}

function withoutMarkup(line: string): string {
  return line
    .replace(/!\[[^\]]*\](\([^)]*\)|\[[^\]]*\])|<[^>]*>/g, '')
    .replace(/\[([^\]]*)\](\([^)]*\)|\[[^\]]*\])?/g, '$1')
    .replace(/^\s*>\s?|\*\*|`/g, '');
}

function firstLines(text: string): string[] {
  return text.split('\n', MAX_SEARCHED_LINES).map((line) => line.slice(0, MAX_SEARCHED_LINE_LENGTH));
}

/** The first paragraph of prose: not a heading, a row of badges, a list, code or a licence. */
function firstParagraph(lines: string[], path: string): Quote | undefined {
  let [paragraph, isCode]: [string[], boolean] = [[], false];
  for (const [index, written] of [...lines, ''].entries()) {
    if (/^\s*(```|~~~)/.test(written)) isCode = !isCode;
    const isUnderlined = /^\s*([=\-~*])\1{2,}\s*$/.test(lines[index + 1] ?? '');
    const isOther = /^\s*(#|```|~~~|\.\. |:\w+:|\||[-*+] |[=\-~*]{3}|<h\d|\[[^\]]*\]:|\[!|@\w)/i.test(written);
    const line = isCode || isUnderlined || isOther ? '' : withoutMarkup(written).trim();
    if (line) {
      paragraph.push(line);
      continue;
    }
    const text = paragraph.join(' ');
    const isProse =
      text.length >= MIN_PARAGRAPH_LENGTH && !/copyright|licen[sc]ed? under|SPDX| [|·•] |^\w+="/i.test(text);
    if (isProse) return { text: shorten(text), path, line: index - paragraph.length + 1 };
    paragraph = [];
  }
  return undefined;
}

export function quoteReadme(view: View, file: FileEntry): Quote | undefined {
  return firstParagraph(firstLines(textOf(view, file)), file.path);
}

/** How Rust, Go and Python document a module as a whole. A comment of another kind is about whatever follows it. */
const moduleComment = /^(?:\/\/!.*\n)+|^\/\*![^]*?\*\/|^\/\/ Package .*\n(?:\/\/.*\n)*|(?<![^])"""[^]*?"""/m;

export function quoteModuleComment(view: View, file: FileEntry): Quote | undefined {
  const head = `${firstLines(textOf(view, file)).join('\n')}\n`;
  const found = moduleComment.exec(head);
  if (!found) return undefined;
  const quote = firstParagraph(found[0].replace(/^\/\/!?|\/\*!|\*\/|"""/gm, '').split('\n'), file.path);
  return quote && { ...quote, line: quote.line + countLines(head.slice(0, found.index)) };
}
