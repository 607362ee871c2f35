import { diffArrays } from 'diff';

/** Comparing blocks the worker, and its time grows with the square of this. */
const MAX_COMPARED_EDITS = 3000;

export function withLf(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

export function lineEndsIn(text: string): Set<string> {
  return new Set(text.match(/\r\n?|\n/g));
}

function splitLines(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

/**
 * Gives `edited`, a version of `original` with LF line ends, the original's own: a line that stayed keeps its end, and
 * a new one takes its neighbour's. `fallback` serves where the original has none.
 */
export function restoreLineEnds(original: string, edited: string, fallback: string): string {
  const ends = lineEndsIn(original);
  let [local = fallback] = ends;
  const originalLines = splitLines(original);
  const parts =
    ends.size > 1 && diffArrays(originalLines.map(withLf), splitLines(edited), { maxEditLength: MAX_COMPARED_EDITS });
  if (!parts) return edited.split('\n').join(local);

  let consumed = 0;
  const restored = parts.map(({ added, removed, value }) => {
    if (added) return value.join('').split('\n').join(local);
    const lines = originalLines.slice(consumed, (consumed += value.length));
    [local = local] = lineEndsIn(lines.at(-1) ?? '');
    return removed ? '' : lines.join('');
  });
  return restored.join('');
}
