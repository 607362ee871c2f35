import type { ToolArgs } from '@shared/tools';
import { restoreLineEnds, withLf } from '../files/line-ends';
import { nameSome } from '../wording';
import { describeMiss } from './nearest-lines';
import { refusal } from './workspace';

const BYTE_ORDER_MARK = '\uFEFF';

function findAll(text: string, sought: string, step: number): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + step)) offsets.push(at);
  return offsets;
}

/** For rising offsets, how many of the rising `marks` lie before each. */
function countBefore(marks: number[]): (offset: number) => number {
  let count = 0;
  return (offset) => {
    while ((marks[count] ?? Infinity) < offset) count++;
    return count;
  };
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

/** Splices into the original, so that nothing outside a match can change. Returns the lines where matches began. */
export function replaceText(content: string, edit: ToolArgs<'edit_file'>): { content: string; lines: number[] } {
  if (!edit.oldText.isWellFormed() || !edit.newText.isWellFormed()) {
    throw refusal('The text holds half of a character.', 'Give whole characters in oldText and newText.');
  }
  const mark = content.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const withoutMark = (text: string): string => (text.startsWith(mark) ? text.slice(mark.length) : text);
  const original = withoutMark(content);
  const text = withLf(original);
  let [sought, replacement] = [withLf(withoutMark(edit.oldText)), withLf(withoutMark(edit.newText))];
  if (!sought || sought === replacement) {
    throw refusal(
      'This edit would change nothing.',
      'Give the present text as oldText and the wanted text as newText.',
    );
  }

  // Overlapping matches are as ambiguous as separate ones.
  let offsets = findAll(text, sought, edit.replaceAll ? sought.length : 1);
  // read_file does not show that the last line has no end, and it stays that way.
  if (offsets.length === 0 && sought.trim() && `${text}\n`.endsWith(sought)) {
    [sought, replacement] = [sought.slice(0, -1), replacement.replace(/\n$/, '')];
    offsets = [text.length - sought.length];
  }
  if (offsets.length === 0) throw refusal(`oldText is not in "${edit.path}".`, describeMiss(text, sought));
  const linesBefore = countBefore(findAll(text, '\n', 1));
  const lines = offsets.map((offset) => linesBefore(offset) + 1);
  if (offsets.length > 1 && !edit.replaceAll) {
    const message = `oldText is in "${edit.path}" ${offsets.length} times, at lines ${nameSome(lines)}.`;
    throw refusal(message, 'Add neighbouring lines to oldText until it matches once, or set replaceAll.');
  }

  const returnsBefore = countBefore(findAll(original, '\r\n', 2).map((offset, dropped) => offset - dropped));
  const localLineEnd = lineEndFrom(original);
  let [edited, copied] = [mark, 0];
  for (const offset of offsets) {
    const start = offset + returnsBefore(offset);
    const end = offset + sought.length + returnsBefore(offset + sought.length);
    edited +=
      original.slice(copied, start) + restoreLineEnds(original.slice(start, end), replacement, localLineEnd(end));
    copied = end;
  }
  return { content: edited + original.slice(copied), lines };
}
