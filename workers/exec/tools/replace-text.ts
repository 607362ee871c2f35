import type { ToolArgs } from '@shared/tools';
import { type Edited, EditedText, findAll, MAX_COUNTED_MATCHES, type Splice } from './edited-text';
import { indentOf } from './indentation';
import { refuseOmissions } from './omissions';
import { refusal } from './workspace';

function exactSplices(file: EditedText, sought: string, text: string, replaceAll = false): Splice[] {
  // Overlapping matches are as ambiguous as separate ones.
  const offsets = replaceAll
    ? findAll(file.text, sought, sought.length)
    : findAll(file.text, sought, 1, MAX_COUNTED_MATCHES);
  // read_file does not show that the last line has no end, and it stays that way.
  if (offsets.length === 0 && sought.trim() && `${file.text}\n`.endsWith(sought)) {
    return [{ start: file.text.length + 1 - sought.length, end: file.text.length, text: text.replace(/\n$/, '') }];
  }
  if (offsets.length > 1 && !replaceAll) {
    const rows = offsets.map((offset) => file.rowAt(offset));
    throw file.ambiguity(
      'oldText',
      rows,
      'Add neighbouring lines to oldText until it matches once, or set replaceAll.',
    );
  }
  return offsets.map((start) => ({ start, end: start + sought.length, text }));
}

function reindentedSplice(file: EditedText, sought: string, replacement: string): Splice {
  const [oldLines, newLines] = [sought.replace(/\n$/, '').split('\n'), replacement.split('\n')];
  const [row, ...others] = file.findLinesLoosely(oldLines);
  if (row === undefined) throw file.miss('oldText', sought);
  if (others.length > 0) {
    const detail = 'Copy it with the same tabs and spaces, and add neighbouring lines until it matches once.';
    throw file.ambiguity('With other indentation, oldText', [row, ...others], detail);
  }
  let start = file.startOf(row);
  let lines = file.reindent(newLines, oldLines, row);
  // A text that was copied from its first word on lacks the indentation of that line alone.
  if (!lines && !indentOf(sought) && !indentOf(replacement) && replacement) {
    const rest = file.reindent(newLines.slice(1), oldLines.slice(1), row + 1);
    lines = rest && [...newLines.slice(0, 1), ...rest];
    start += indentOf(file.lines[row] ?? '').length;
  }
  if (!lines) throw file.miss('oldText', sought);
  const next = file.startOf(row + oldLines.length);
  const text = lines.join('\n');
  if (file.text[next - 1] !== '\n')
    return { start, end: next, text: sought.endsWith('\n') ? text.replace(/\n$/, '') : text };
  return { start, end: sought.endsWith('\n') ? next : next - 1, text };
}

export function replaceText(content: string, edit: ToolArgs<'edit_file'>): Edited {
  if (!edit.oldText.isWellFormed() || !edit.newText.isWellFormed()) {
    throw refusal('The text holds half of a character.', 'Give whole characters in oldText and newText.');
  }
  const file = new EditedText(edit.path, content);
  const [sought, replacement] = [file.normalize(edit.oldText), file.normalize(edit.newText)];
  const unchanged = (): Error =>
    refusal('This edit would change nothing.', 'Give the present text as oldText and the wanted text as newText.');
  if (!sought || sought === replacement) throw unchanged();

  const exact = exactSplices(file, sought, replacement, edit.replaceAll);
  const splices = exact.length > 0 ? exact : [reindentedSplice(file, sought, replacement)];
  refuseOmissions(edit.path, sought.split('\n'), replacement.split('\n'));
  const edited = file.apply(splices);
  if (edited === content) throw unchanged();
  return {
    content: edited,
    lines: splices.map(({ start }) => file.rowAt(start) + 1),
    wasReindented: exact.length === 0,
  };
}
