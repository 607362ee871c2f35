import type { Match } from '@shared/domain/search';

/** Longer lines are nearly always generated. */
const MAX_TEXT_LENGTH = 400;
const LENGTH_BEFORE_MATCH = 80;

/** `text` is the whole line, and `start` counts from 0. */
export function matchOf(path: string, line: number, text: string, start: number, length: number): Match {
  const column = start + 1;
  const whole = text.endsWith('\r') ? text.slice(0, -1) : text;
  if (whole.length <= MAX_TEXT_LENGTH) return { path, line, column, length, text: whole };
  const from = Math.max(0, start - LENGTH_BEFORE_MATCH);
  return {
    path,
    line,
    column,
    length,
    text: whole.slice(from, from + MAX_TEXT_LENGTH).toWellFormed(),
    textColumn: from + 1,
  };
}
