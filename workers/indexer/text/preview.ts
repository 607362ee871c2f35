import type { Preview } from '@shared/domain/search';
import { ForgeError } from '@shared/errors';
import type { View } from '../view';

/** With the limit on a line, this fits in a page. */
const LINES_AROUND = 40;
const MAX_LINE_LENGTH = 240;

export function previewOf(view: View, path: string, line: number): Preview {
  const text = view.read(view.require(path));
  if (!text) throw new ForgeError('INVALID_INPUT', `"${path}" is binary, or cannot be read now.`);
  const lines = text
    .toString()
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
  const first = Math.max(0, Math.min(line, lines.length) - 1 - LINES_AROUND);
  const shown = lines
    .slice(first, first + 2 * LINES_AROUND + 1)
    .map((whole) => whole.slice(0, MAX_LINE_LENGTH).toWellFormed());
  return { firstLine: first + 1, lines: shown, lineCount: lines.length };
}
