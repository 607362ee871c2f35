import { hash } from 'node:crypto';
import path from 'node:path';
import type { CodeSymbol } from '@shared/domain/search';
import type { FileEntry } from '../catalog/entry';
import { outlineOf } from '../symbols';
import type { View } from '../view';

/** About 300 tokens of code, which most embedding models take whole. */
export const MAX_CHUNK_LENGTH = 1000;
/** Less than this says too little by itself, and joins what follows. */
const MIN_CHUNK_LENGTH = 200;
/** Larger files are data or generated, and a few of them would use up the limit on chunks. */
const MAX_CHUNKED_BYTES = 256 * 1024;
const generated = /[.-]lock(\.\w+)?$|\.min\.\w+$|\.(map|snap|sum|svg)$/i;

/** Offsets in a text. */
type Span = [start: number, end: number];

export interface Chunk {
  hash: string;
  start: number;
  end: number;
  line: number;
  endLine: number;
}

export interface ChunkedFile {
  heading: string;
  text: string;
  chunks: Chunk[];
}

export function isWorthChunking(file: FileEntry): boolean {
  return file.omitted === null && file.size <= MAX_CHUNKED_BYTES && !generated.test(file.path);
}

/** Where symbols begin and end. One that fits in a chunk is not divided, and each keeps the comment above it. */
function cutsOf(text: string, lineStarts: number[], symbols: Pick<CodeSymbol, 'line' | 'endLine'>[]): number[] {
  const startOf = (line: number): number => lineStarts[line - 1] ?? text.length;
  const isBlank = (line: number): boolean => text.slice(startOf(line), startOf(line + 1)).trim() === '';
  const cuts = new Set([text.length]);
  // The lines up to this one belong to earlier symbols.
  let taken = 0;
  for (const { line, endLine } of symbols) {
    if (line <= taken) continue;
    const fitsFrom = (first: number): boolean => startOf(endLine + 1) - startOf(first) <= MAX_CHUNK_LENGTH;
    let first = line;
    while (first - 1 > taken && !isBlank(first - 1)) first--;
    if (!fitsFrom(first) && fitsFrom(line)) first = line;
    cuts.add(startOf(first)).add(startOf(endLine + 1));
    taken = fitsFrom(line) ? endLine : line;
  }
  return [...cuts].sort((one, other) => one - other);
}

/** Whole lines, unless one line is too long for a chunk. */
function* windowsOf(text: string, [start, end]: Span): Generator<Span> {
  while (end - start > MAX_CHUNK_LENGTH) {
    const length = text.slice(start, start + MAX_CHUNK_LENGTH).lastIndexOf('\n') + 1 || MAX_CHUNK_LENGTH;
    yield [start, (start += length)];
  }
  yield [start, end];
}

function trimmed(text: string, [start, end]: Span): Span {
  const piece = text.slice(start, end);
  return [end - piece.trimStart().length, start + piece.trimEnd().length];
}

/** In order and without overlap. `symbols` are in the order of the text. */
export function divide(text: string, symbols: Pick<CodeSymbol, 'line' | 'endLine'>[]): Omit<Chunk, 'hash'>[] {
  const lineStarts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const spans: Span[] = [];
  for (const cut of cutsOf(text, lineStarts, symbols)) {
    const last = spans.at(-1);
    if (last && last[1] - last[0] < MIN_CHUNK_LENGTH && cut - last[0] <= MAX_CHUNK_LENGTH) last[1] = cut;
    else spans.push(...windowsOf(text, [last?.[1] ?? 0, cut]));
  }
  let line = 0;
  function lineAt(offset: number): number {
    while ((lineStarts[line] ?? Infinity) <= offset) line++;
    return line;
  }
  return spans
    .filter((span) => /\p{L}{2}/u.test(text.slice(...span)))
    .map((span) => trimmed(text, span))
    .map(([start, end]) => ({ start, end, line: lineAt(start), endLine: lineAt(end - 1) }));
}

/** As the file is on disk now. Its name says much about a chunk; its folder is left out, so that a move costs nothing. */
export async function chunkFile(view: View, file: FileEntry): Promise<ChunkedFile> {
  const heading = `${path.posix.basename(file.path)}\n`;
  const text = (isWorthChunking(file) && view.read(file)?.toString().replaceAll('\r\n', '\n')) || '';
  const chunks = divide(text, text ? (await outlineOf(view, file)).symbols : []).map((chunk) => ({
    ...chunk,
    // 132 bits, so that no two ever meet.
    hash: hash('sha256', heading + text.slice(chunk.start, chunk.end), 'base64url').slice(0, 22),
  }));
  return { heading, text, chunks };
}
