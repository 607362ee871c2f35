// The library prints what it is given, so all text reaches it through this file.
import {
  type Component,
  Markdown,
  type MarkdownTheme,
  truncateToWidth,
  visibleWidth,
  wrapTextWithAnsi,
} from '@earendil-works/pi-tui';
import picocolors from 'picocolors';
import { escapeControls, oneLine, render } from '../terminal/text';

const inColour = Boolean(process.stdout.isTTY) && process.stdout.hasColors();

/** Real escape sequences, for text that has been painted already. */
export const ink = picocolors.createColors(inColour);

/** Makes control characters visible, and turns the marks of `terminal/text` into colours. */
export function paint(text: string): string {
  return render(text, inColour).replaceAll('\t', '    ');
}

export function fit(text: string, width: number): string {
  return truncateToWidth(paint(oneLine(text)), Math.max(0, width), '…');
}

/** One row, with `right` at its end. The left gives way first. */
export function spread(left: string, right: string, width: number): string {
  const end = fit(right, width);
  const start = fit(left, width - visibleWidth(end) - 2);
  return start + ' '.repeat(Math.max(0, width - visibleWidth(start) - visibleWidth(end))) + end;
}

/** A line that is too long goes on under its own start. */
export function wrap(text: string, width: number): string[] {
  return wrapTextWithAnsi(paint(text), Number.MAX_SAFE_INTEGER).flatMap((line) => {
    if (visibleWidth(line) <= width) return line;
    // eslint-disable-next-line no-control-regex -- Our own colours may come before the indentation.
    const [start = '', styles = '', spaces = ''] = /^((?:\x1b\[[\d;]*m)*)( *)/.exec(line) ?? [];
    const margin = spaces.slice(0, Math.floor(width / 2));
    const rows = wrapTextWithAnsi(styles + line.slice(start.length), Math.max(2, width - margin.length));
    return rows.map((row) => margin + row);
  });
}

export function drawn(draw: (width: number) => readonly string[]): Component {
  return { render: draw, invalidate() {} };
}

/** Text of the command line's views. */
export class Block implements Component {
  private cache: { width: number; rows: string[] } | undefined;

  constructor(public text = '') {}

  setText(text: string): void {
    this.text = text;
    this.invalidate();
  }

  invalidate(): void {
    this.cache = undefined;
  }

  render(width: number): string[] {
    if (this.cache?.width !== width)
      this.cache = { width, rows: this.text ? wrap(this.text, width - 2).map((row) => ` ${row}`) : [] };
    return this.cache.rows;
  }
}

const markdownTheme: MarkdownTheme = {
  heading: ink.bold,
  link: ink.cyan,
  linkUrl: ink.dim,
  code: ink.cyan,
  codeBlock: String,
  codeBlockBorder: ink.dim,
  quote: ink.italic,
  quoteBorder: ink.dim,
  hr: ink.dim,
  listBullet: ink.dim,
  bold: ink.bold,
  italic: ink.italic,
  strikethrough: ink.strikethrough,
  underline: ink.underline,
  // A link shows its address as text, and never becomes an escape sequence that hides it.
  resolveLink: () => undefined,
  showLinkUrls: true,
};

/** Markdown would decode `&#27;` into the very character that has just been escaped. A zero-width space keeps it text. */
function withoutControlEntities(markdown: string): string {
  return markdown.replace(/&#(x[\da-f]+|\d+);/gi, (entity, digits: string) => {
    const code = Number(/^x/i.test(digits) ? `0${digits}` : digits);
    const character = code <= 0xffff ? String.fromCharCode(code) : '';
    const isControl = /[\t\n]/.test(character) || escapeControls(character) !== character;
    return isControl ? `&\u200b${entity.slice(1)}` : entity;
  });
}

/** A model's reply. */
export class Reply extends Markdown {
  constructor() {
    super('', 3, 0, markdownTheme, undefined, { renderLatex: false });
  }

  override setText(markdown: string): void {
    super.setText(withoutControlEntities(render(markdown, false)));
  }
}
