import { restoreLineEnds, withLf } from '../files/line-ends';
import { nameSome } from '../wording';
import { type IndentStyle, indentStyleOf, reindent } from './indentation';
import { describeMiss } from './nearest-lines';
import { refusal } from './workspace';

const BYTE_ORDER_MARK = '\uFEFF';
/** Counting further tells the model nothing, and is slow in a file that repeats itself. */
export const MAX_COUNTED_MATCHES = 1000;

/** Offsets and new text as in `EditedText.text`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

export interface Edited {
  content: string;
  /** Where the changes began, counted from 1. */
  lines: number[];
  /** Whether a match needed its indentation ignored. */
  wasReindented: boolean;
}

export function findAll(text: string, sought: string, step: number, limit = Infinity): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(sought); at >= 0 && offsets.length < limit; at = text.indexOf(sought, at + step)) {
    offsets.push(at);
  }
  return offsets;
}

/** How many of the rising `marks` lie before `offset`. */
function countBefore(marks: number[], offset: number): number {
  let [low, high] = [0, marks.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((marks[middle] ?? Infinity) < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** For rising offsets, the end of the line that each is on, or else the last one in the text. */
function lineEndFrom(text: string): (offset: number) => string {
  const ends = text.matchAll(/\r\n?|\n/g);
  let end = ends.next().value;
  return (offset) => {
    while (end && end.index < offset) {
      const { value } = ends.next();
      if (!value) break;
      end = value;
    }
    return end?.[0] ?? '\n';
  };
}

/** Finds the rows, counted from 0, at which a run of whole lines starts. */
function lineFinder(lines: string[]): (sought: string[]) => number[] {
  const enclose = (run: string[]): string => `\n${run.join('\n')}\n`;
  const text = enclose(lines);
  const breaks = findAll(text, '\n', 1);
  return (sought) => findAll(text, enclose(sought), 1, MAX_COUNTED_MATCHES).map((at) => countBefore(breaks, at));
}

/** A file as the model sees it, without its mark and with LF line ends: the one matcher of every editing tool. */
export class EditedText {
  readonly text: string;
  readonly lines: string[];
  private readonly mark: string;
  private readonly original: string;
  private readonly breaks: number[];
  private findExact?: (sought: string[]) => number[];
  private findTrimmed?: (sought: string[]) => number[];
  private style?: IndentStyle;

  constructor(
    readonly path: string,
    content: string,
  ) {
    this.mark = content.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    this.original = content.slice(this.mark.length);
    this.text = withLf(this.original);
    this.breaks = findAll(this.text, '\n', 1);
    this.lines = this.text.split('\n');
    if (this.lines.at(-1) === '') this.lines.pop();
  }

  /** The model's text in the form of `text`. */
  normalize(given: string): string {
    return withLf(given.startsWith(this.mark) ? given.slice(this.mark.length) : given);
  }

  rowAt(offset: number): number {
    return countBefore(this.breaks, offset);
  }

  startOf(row: number): number {
    return row === 0 ? 0 : (this.breaks[row - 1] ?? this.text.length - 1) + 1;
  }

  findLines(sought: string[]): number[] {
    return (this.findExact ??= lineFinder(this.lines))(sought);
  }

  /** Ignores the white space around each line. */
  findLinesLoosely(sought: string[]): number[] {
    const trim = (lines: string[]): string[] => lines.map((line) => line.trim());
    return sought.some((line) => line.trim()) ? (this.findTrimmed ??= lineFinder(trim(this.lines)))(trim(sought)) : [];
  }

  /** For a loose match of `sought` at `row`. */
  reindent(replacement: string[], sought: string[], row: number): string[] | null {
    this.style ??= indentStyleOf(this.lines);
    return reindent(replacement, sought, this.lines.slice(row, row + sought.length), this.style);
  }

  miss(what: string, sought: string): Error {
    return refusal(`${what} is not in "${this.path}".`, describeMiss(this.text, sought));
  }

  ambiguity(what: string, rows: number[], detail: string): Error {
    const times = rows.length === MAX_COUNTED_MATCHES ? `at least ${rows.length}` : rows.length;
    const lines = nameSome(rows.map((row) => row + 1));
    return refusal(`${what} is in "${this.path}" ${times} times, at lines ${lines}.`, detail);
  }

  /** Splices into the original, so that nothing outside can change. The splices are in order and do not overlap. */
  apply(splices: Splice[]): string {
    const { original } = this;
    const returns = findAll(original, '\r\n', 2).map((offset, dropped) => offset - dropped);
    const localLineEnd = lineEndFrom(original);
    let [edited, copied] = [this.mark, 0];
    for (const splice of splices) {
      const start = splice.start + countBefore(returns, splice.start);
      const end = splice.end + countBefore(returns, splice.end);
      const text = restoreLineEnds(original.slice(start, end), splice.text, localLineEnd(end));
      edited += original.slice(copied, start) + text;
      copied = end;
    }
    return edited + original.slice(copied);
  }
}
