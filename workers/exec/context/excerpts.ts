import type { LineRange } from '@shared/domain/context';
import type { ExecScope } from '@shared/workers/exec';
import { readFile } from '../tools/reading';
import { refuseSensitive, resolveFile } from '../tools/workspace';

/** A range ends at the line that matched, which is seldom where its statement does. */
const LINES_AROUND = 3;

/** A line is never cut, because no mask would know a part of a secret. */
export function wholeLines(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : text.slice(0, Math.max(text.lastIndexOf('\n', maxLength), 0));
}

function widened(ranges: LineRange[]): LineRange[] {
  const joined: LineRange[] = [];
  for (const range of ranges.toSorted((one, other) => one.line - other.line)) {
    const [line, endLine] = [Math.max(range.line - LINES_AROUND, 1), range.endLine + LINES_AROUND];
    const last = joined.at(-1);
    if (last && line <= last.endLine + 1) last.endLine = Math.max(last.endLine, endLine);
    else joined.push({ line, endLine });
  }
  return joined;
}

export async function readExcerpt(
  scope: ExecScope,
  { path, ranges, maxLength }: { path: string; ranges: LineRange[]; maxLength: number },
): Promise<{ path: string; text: string }> {
  const file = await resolveFile(scope, path);
  refuseSensitive(scope, file);
  const wanted = widened(ranges).map(({ line, endLine }) => ({ path, startLine: line, endLine }));
  const pages = await Promise.all((wanted.length > 0 ? wanted : [{ path }]).map((args) => readFile(args, scope)));
  // Each page ends by saying how long the file is.
  const text = pages
    .map((page, index) => (index < pages.length - 1 ? page.replace(/\n\[.*\]$/, '') : page))
    .join('\n…\n');
  const shown = wholeLines(text, maxLength);
  if (shown === text) return { path: file.relative, text };
  const [, lastLine] = [...shown.matchAll(/^ *(\d+)\t/gm)].at(-1) ?? [];
  const startLine = lastLine ? Number(lastLine) + 1 : (wanted[0]?.startLine ?? 1);
  return { path: file.relative, text: `${shown}\n[More follows. Call read_file with startLine ${startLine}.]` };
}
