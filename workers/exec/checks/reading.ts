// What the readers of all formats share.
import type { Diagnostic, TestCounts } from '@shared/domain/checks';

/** As the tool wrote it. */
export interface Place {
  path: string;
  line?: number;
  column?: number;
}

/** A diagnostic whose paths are not yet known to be the project's. */
export interface Problem extends Pick<Diagnostic, 'severity' | 'message' | 'code' | 'test' | 'testFile'> {
  /** Best first, as in a stack trace. */
  places: Place[];
  /** Where relative paths start, or the package that they lie in. */
  folder?: string;
}

export interface Reading {
  problems: Problem[];
  /** One for each summary that the tool printed. */
  counts?: TestCounts[];
  /** The tool gave up before it had run every test. */
  stoppedEarly?: boolean;
  passedTests?: string[];
}

/** Gets lines of bounded length, none of them blank, in which the project's folder has been cut from each path. */
export type Format = (lines: string[]) => Reading;

export interface Block {
  /** The groups of the first line's pattern. */
  head: string[];
  body: string[];
}

/** Enough for a message, a diff and the top of a stack. */
const MAX_BODY_LINES = 200;
const MAX_MESSAGE_LINES = 8;
const MAX_PLACES = 12;

/** Each line that matches `start`, with those that follow it up to the next such line or to `end`. */
export function blocks(lines: string[], start: RegExp, end?: RegExp): Block[] {
  const found: Block[] = [];
  let body: string[] | undefined;
  for (const line of lines) {
    const match = start.exec(line);
    if (match) found.push({ head: match.slice(1), body: (body = []) });
    else if (body && (body.length >= MAX_BODY_LINES || end?.test(line))) body = undefined;
    else body?.push(line);
  }
  return found;
}

/** The groups of each line that matches. */
export function matches(lines: string[], pattern: RegExp): string[][] {
  const found: string[][] = [];
  for (const line of lines) {
    const match = pattern.exec(line);
    if (match) found.push(match.slice(1));
  }
  return found;
}

export function place(path = '', line?: string | number, column?: string | number): Place {
  return { path, line: Number(line) || undefined, column: Number(column) || undefined };
}

const frames = [
  /^\s*at [^(]*\(([^()]+?):(\d+)(?::(\d+))?\)/,
  /^\s*at (?:async )?([^()]+?):(\d+)(?::(\d+))?$/,
  /^\s*File "([^"]+)", line (\d+)/,
  /(?<![^\s(])([^\s(:]+\.[a-zA-Z]\w*):(\d+)(?::(\d+))?/,
];
const javaFrame = /^\s*at (?:\S+\/)?((?:\w+\.)*)[\w$]+\.[^.(]+\((\w+\.\w+):(\d+)\)/;
/** The runtime's and libraries' own frames would fill the list before one of the project's comes. */
const foreignFrame = /[\s(]node:|node_modules|site-packages|\bat (?:\S+\/)?(?:org\.(?:junit|opentest4j)|java|jdk)\./;

function placeIn(line: string): Place | undefined {
  const [, folders, file, javaLine] = javaFrame.exec(line) ?? [];
  if (file) return place(`${folders?.replaceAll('.', '/')}${file}`, javaLine);
  for (const frame of frames) {
    const match = frame.exec(line);
    if (match) return place(match[1], match[2], match[3]);
  }
}

export function placesIn(lines: string[]): Place[] {
  return lines.flatMap((line) => (foreignFrame.test(line) ? [] : (placeIn(line) ?? []))).slice(0, MAX_PLACES);
}

const frameOrListing = /^\s*(?:at |❯ |>? *\d+ ?\|)/;

/** The lines before the first of a stack trace or of a listing of the source. */
export function messageOf(lines: string[], end: RegExp = frameOrListing): string {
  const length = lines.findIndex((line) => end.test(line));
  return lines
    .slice(0, Math.min(length < 0 ? Infinity : length, MAX_MESSAGE_LINES))
    .map((line) => line.trim())
    .join('\n');
}

export function failure(test: string | undefined, testFile: string | undefined, body: string[]): Problem {
  return { severity: 'error', test, testFile, message: messageOf(body), places: placesIn(body) };
}

export function severityOf(word = ''): Problem['severity'] {
  return /^w/i.test(word) ? 'warning' : 'error';
}

/** From such words as "2 failed, 1 passed". */
export function countsIn(text: string): TestCounts {
  const total = (words: RegExp): number => [...text.matchAll(words)].reduce((sum, [, count]) => sum + Number(count), 0);
  return {
    passed: total(/(?<!\d)(\d+) (?:x?pass|expected fail)/g),
    failed: total(/(?<!\d)(\d+) fail/g),
    skipped: total(/(?<!\d)(\d+) (?:skip|todo|ignored|xfailed)/g),
  };
}

export function sumOf(counts: TestCounts[]): TestCounts | null {
  const total = (name: keyof TestCounts): number => counts.reduce((sum, each) => sum + each[name], 0);
  return counts.length > 0 ? { passed: total('passed'), failed: total('failed'), skipped: total('skipped') } : null;
}

/** It bounds the work of every pattern. A longer line is data, or minified. */
const MAX_LINE_LENGTH = 500;

/** At a space, because masking would not know a part of a secret. */
export function cutAtWord(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const start = text.slice(0, maxLength);
  return `${start.slice(0, Math.max(start.lastIndexOf(' '), start.lastIndexOf('\n'), 0))}…`;
}

export function boundedLines(lines: string[]): string[] {
  return lines.map((line) => cutAtWord(line.trimEnd(), MAX_LINE_LENGTH)).filter(Boolean);
}

export function linesOf(text: string): string[] {
  return boundedLines(text.split('\n'));
}
