import { createReadStream } from 'node:fs';
import { clipEnd } from '@shared/domain/clip';
import { defaultSettings } from '@shared/domain/settings';
import { refusal } from './workspace';

/** The page where no last line is asked for. Most source files fit in one call, and one call in a small model's window. */
const MAX_LINES = 2000;
const MAX_LENGTH = 60_000;
/** A longer line is minified or data. */
const MAX_LINE_LENGTH = 5000;

export function numberLine(line: string, number: number, maxLength = MAX_LINE_LENGTH): string {
  const shown = line.length > maxLength ? `${clipEnd(line, maxLength)}[line cut short]` : line;
  return `${number}\t${shown}`;
}

/** Keeps only the start of a long line, so that memory stays bounded whatever the file holds. */
async function* readLines(file: string, lineEnd: string): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  let open = '';
  for await (const chunk of createReadStream(file)) {
    const lines = (open + decoder.decode(chunk as Buffer, { stream: true })).split(lineEnd);
    open = (lines.pop() ?? '').slice(0, 2 * MAX_LINE_LENGTH);
    yield lines;
  }
  open += decoder.decode();
  if (open) yield [open];
}

interface PageOptions {
  startLine?: number;
  endLine?: number;
  maxBytes?: number;
  lineEnd?: '\n' | '\r';
  /** Reads on past the page, to say how many lines there are. */
  countsLines?: boolean;
  /** Sees each line without its end. */
  clean?: (line: string) => string;
}

/** A bounded page of a file, which says how to go on. */
export async function readNumberedLines(file: string, options: PageOptions): Promise<string> {
  const { startLine = 1, endLine = Infinity, lineEnd = '\n', countsLines = false, clean = (line) => line } = options;
  const { maxBytes = defaultSettings.maxReadKb * 1024 } = options;
  // At up to three bytes a character, so that the first line always fits.
  const maxLineLength = Math.min(MAX_LINE_LENGTH, Math.floor(maxBytes / 4));
  if (endLine < startLine) throw refusal(`endLine ${endLine} is before startLine ${startLine}.`, 'Swap them.');
  const page: string[] = [];
  let length = 0;
  let bytes = 0;
  let number = 0;
  let nextLine: number | undefined;
  for await (const lines of readLines(file, lineEnd)) {
    for (const line of lines) {
      if (++number < startLine || number > endLine || nextLine) continue;
      const numbered = numberLine(clean(line.replace(/\r$/, '')), number, maxLineLength);
      length += numbered.length + 1;
      bytes += Buffer.byteLength(numbered) + 1;
      const fillsPage = endLine === Infinity && (page.length === MAX_LINES || length > MAX_LENGTH);
      if (fillsPage || bytes > maxBytes) nextLine = number;
      else page.push(numbered);
    }
    if (!countsLines && (nextLine || number > endLine)) break;
  }
  if (number === 0) return '[Empty]';
  const notes = [
    countsLines && page.length < number && `${number} lines in all.`,
    bytes > maxBytes && `One read gives at most ${maxBytes / 1024} KB (maxReadKb).`,
    nextLine && `More follows. Call again with startLine ${nextLine}.`,
  ].filter(Boolean);
  if (page.length > 0) return page.join('\n') + (notes.length > 0 ? `\n[${notes.join(' ')}]` : '');
  throw refusal(`startLine ${startLine} is past the end: the last line is ${number}.`, 'Give a smaller startLine.');
}
