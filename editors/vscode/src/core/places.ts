import path from 'node:path';
import { findMentions } from '@shared/domain/mentions';

interface Position {
  line: number;
  character: number;
}

/** As the editor counts, from 0. */
export interface Span {
  start: Position;
  end: Position;
}

/** Null for a path that leaves the folder: a finding's path is a model's word. */
export function fileIn(folder: string, file: string): string | null {
  const absolute = path.resolve(folder, file);
  return absolute.startsWith(path.join(folder, path.sep)) ? absolute : null;
}

/** The request with a mention of the lines, or of the file if nothing is selected. Null if no mention can name it. */
export function requestAbout(request: string, file: string, { start, end }: Span): string | null {
  const isEmpty = start.line === end.line && start.character === end.character;
  // Selecting whole lines leaves the caret at the start of the next.
  const lines = isEmpty ? '' : `:${start.line + 1}-${end.character === 0 ? end.line : end.line + 1}`;
  const goal = `${request.trim()}\n\n@file:"${file}"${lines}`;
  const reading = findMentions(goal).at(-1)?.readings[0];
  return reading?.kind === 'file' && reading.path === file ? goal : null;
}

/** Where a line is once `text` has replaced the span. */
export function lineAfterEdit(line: number, { start, end }: Span, text: string): number {
  const isAbove = end.line < line || (end.line === line && end.character === 0);
  if (isAbove) return line + text.split('\n').length - 1 - (end.line - start.line);
  return Math.min(line, start.line + text.split('\n').length - 1);
}
