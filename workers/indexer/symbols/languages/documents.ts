// Headings and keys. They are read line by line, so that a template or a file with an error still has them.
import { visit } from 'jsonc-parser';
import { type ParsedSymbol, symbolAt } from '../parsed';

/** Deeper keys, those in lists and those past this count are data, and not structure. */
const MAX_KEY_DEPTH = 4;
const MAX_KEYS = 2000;
/** No heading or key is longer, and the patterns take more than linear time. */
const MAX_LINE_CHARACTERS = 400;

/** Symbols that each reach to the next one of the same or a lower level. */
class Sections {
  readonly symbols: ParsedSymbol[] = [];
  private readonly around: ParsedSymbol[] = [];
  private readonly levels: number[] = [];

  constructor(private readonly kind: 'heading' | 'key') {}

  open(name: string, line: number, level: number): void {
    while ((this.levels.at(-1) ?? -1) >= level) {
      this.levels.pop();
      this.around.pop();
    }
    const isData = this.kind === 'key' && (this.around.length === MAX_KEY_DEPTH || this.symbols.length === MAX_KEYS);
    if (isData || name === '') return;
    const symbol = symbolAt(name, this.kind, line, this.around);
    this.symbols.push(symbol);
    this.around.push(symbol);
    this.levels.push(level);
  }

  extendTo(line: number): void {
    for (const symbol of this.around) symbol.endLine = line;
  }
}

function linesOf(text: string): string[] {
  return text.split('\n').map((line) => line.slice(0, MAX_LINE_CHARACTERS).trimEnd());
}

function unquoted(key: string): string {
  return key.replace(/^(["'])(.*)\1$/, '$2');
}

export function markdownHeadings(text: string): ParsedSymbol[] {
  const [sections, lines] = [new Sections('heading'), linesOf(text)];
  const frontMatterEnd = lines[0] === '---' ? lines.indexOf('---', 1) : -1;
  let fence: string | undefined;
  for (const [index, line] of lines.entries()) {
    if (index <= frontMatterEnd || line === '') continue;
    const marks = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    if (fence) fence = marks?.startsWith(fence) && line.endsWith(marks) ? undefined : fence;
    else if (marks) fence = marks;
    else {
      const [, hashes, title] = /^ {0,3}(#{1,6})\s+(.*?)(?:\s#+)?$/.exec(line) ?? [];
      const underline = /^ {0,3}(=+|-{2,})$/.exec(lines[index + 1] ?? '')?.[1];
      if (hashes && title) sections.open(title, index + 1, hashes.length);
      else if (underline && !/^(?: {4}|\s*[-*>|<=])/.test(line))
        sections.open(line.trim(), index + 1, underline.startsWith('=') ? 1 : 2);
    }
    sections.extendTo(index + 1);
  }
  return sections.symbols;
}

export function yamlKeys(text: string): ParsedSymbol[] {
  const sections = new Sections('key');
  /** Lines that are indented more than this go on with a value or an item. */
  let valueIndent = Infinity;
  for (const [index, line] of linesOf(text).entries()) {
    const indent = line.search(/\S/);
    if (indent === -1 || line[indent] === '#' || line === '---') continue;
    if (indent <= valueIndent) {
      const [, key, value = ''] = /^\s*("[^"]*"|'[^']*'|(?!- )[^\s"'[{].*?):(?:\s+(.*))?$/.exec(line) ?? [];
      if (key) sections.open(unquoted(key.trimEnd()), index + 1, indent);
      valueIndent = key && /^(?:[&!]\S*\s*)?(?:#.*)?$/.test(value) ? Infinity : indent;
    }
    sections.extendTo(index + 1);
  }
  return sections.symbols;
}

export function tomlKeys(text: string): ParsedSymbol[] {
  const sections = new Sections('key');
  const textsAndComments = /"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|("(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?)|#.*/g;
  const code = text.replace(textsAndComments, (all, short?: string) => short ?? all.replace(/[^\n]+/g, ''));
  let brackets = 0;
  for (const [index, line] of code.split('\n').entries()) {
    if (line.trim() === '') continue;
    const [, table, key] = /^\s*(?:\[+([^\]]+)\]|("[^"]*"|[^=]+)\s*=)/.exec(line.slice(0, MAX_LINE_CHARACTERS)) ?? [];
    const name = table ?? key;
    if (name && brackets <= 0) sections.open(unquoted(name.trim()), index + 1, table ? 0 : 1);
    for (const [mark] of line.matchAll(/"(?:[^"\\]|\\.)*"?|'[^']*'?|[[\]{}]/g))
      brackets += '[{'.includes(mark) ? 1 : ']}'.includes(mark) ? -1 : 0;
    sections.extendTo(index + 1);
  }
  return sections.symbols;
}

export function jsonKeys(text: string): ParsedSymbol[] {
  const sections = new Sections('key');
  let [objects, lists] = [0, 0];
  const reach = (line: number): void => sections.extendTo(line + 1);
  try {
    visit(text, {
      onObjectBegin: () => void objects++,
      onArrayBegin: () => void lists++,
      onObjectProperty: (name, _offset, _length, line) => lists === 0 && sections.open(name, line + 1, objects),
      onLiteralValue: (_value, _offset, _length, line) => reach(line),
      onArrayEnd: (_offset, _length, line) => (lists--, reach(line)),
      onObjectEnd(_offset, _length, line) {
        if (lists === 0) sections.open('', line + 1, objects);
        objects--;
        reach(line);
      },
    });
  } catch (error) {
    // Nesting too deep for the stack.
    if (!(error instanceof RangeError)) throw error;
  }
  return sections.symbols;
}
