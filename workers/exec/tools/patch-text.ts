import type { PatchHunk, PatchLine } from '@shared/tools/patch';
import { type Edited, EditedText, type Splice } from './edited-text';
import { refuseOmissions } from './omissions';
import { refusal } from './workspace';

function sideOf(lines: PatchLine[], without: '+' | '-'): string[] {
  return lines.filter(({ marker }) => marker !== without).map(({ text }) => text);
}

/** Of several matches, those that fit what else the hunk says of its place. Line numbers are never trusted. */
function narrow(file: EditedText, hunk: PatchHunk, length: number, rows: number[]): number[] {
  if (rows.length < 2) return rows;
  const [heading, ...namesakes] = hunk.below ? file.findLinesLoosely([hunk.below]) : [];
  const fitting = rows
    .filter((row) => !(hunk.atEnd ?? hunk.oldLacksNewline) || row + length === file.lines.length)
    .filter((row) => heading === undefined || namesakes.length > 0 || row >= heading);
  return fitting.length > 0 ? fitting : rows;
}

function locate(file: EditedText, hunk: PatchHunk, name: string): { row: number; isExact: boolean } {
  const sought = sideOf(hunk.lines, '+');
  if (sought.length === 0) {
    if (file.lines.length === 0 || hunk.atEnd) return { row: file.lines.length, isExact: true };
    throw refusal(`${name} has no line that is in "${file.path}" now.`, 'Add the lines around it, each after a space.');
  }
  const exact = file.findLines(sought);
  const [row, ...others] = narrow(file, hunk, sought.length, exact.length > 0 ? exact : file.findLinesLoosely(sought));
  if (row === undefined) throw file.miss(name, sought.join('\n'));
  if (others.length > 0) throw file.ambiguity(name, [row, ...others], 'Add lines of context until it matches once.');
  return { row, isExact: exact.length > 0 };
}

/** One for each run of changed lines, so that the context is never written and two hunks may share it. */
function splicesOf(file: EditedText, lines: PatchLine[], firstRow: number, newLines: string[]): Splice[] {
  const splices: Splice[] = [];
  let [row, newRow] = [firstRow, 0];
  let open: Splice | undefined;
  for (const { marker } of lines) {
    if (marker === ' ') open = undefined;
    else if (!open) splices.push((open = { start: file.startOf(row), end: file.startOf(row), text: '' }));
    if (marker !== '+') row++;
    if (open) open.end = file.startOf(row);
    if (open && marker === '+') open.text += `${newLines[newRow] ?? ''}\n`;
    if (marker !== '-') newRow++;
  }
  return splices;
}

function withoutLastLineEnd(content: string): string {
  return content.slice(0, content.length - (/\r\n$|[\r\n]$/.exec(content.slice(-2))?.[0].length ?? 0));
}

/** Every hunk is matched against the file as it was, so their order does not matter. */
export function patchText(path: string, content: string, hunks: PatchHunk[]): Edited {
  // The last line is given an end for the while, so that it is a line like the others.
  const lackedNewline = /[^\r\n\uFEFF]/.test(content.slice(-1));
  const lastBreak = Math.max(content.lastIndexOf('\n'), content.lastIndexOf('\r'));
  const lineEnd = /\r\n$|\r$/.exec(content.slice(Math.max(0, lastBreak - 1), lastBreak + 1))?.[0] ?? '\n';
  const file = new EditedText(path, lackedNewline ? content + lineEnd : content);

  let [lacksNewline, wasReindented] = [lackedNewline, false];
  const splices = hunks.flatMap((given, index) => {
    const name = `Hunk ${index + 1}`;
    const lines = given.lines.map(({ marker, text }) => ({ marker, text: file.normalize(text.replace(/\r$/, '')) }));
    if (lines.some(({ text }) => text.includes('\n'))) {
      throw refusal(`${name} for "${path}" has a carriage return inside a line.`, 'Use edit_file for that line.');
    }
    const [sought, wanted] = [sideOf(lines, '+'), sideOf(lines, '-')];
    const { row, isExact } = locate(file, { ...given, lines }, name);
    const newLines = isExact ? wanted : file.reindent(wanted, sought, row);
    if (!newLines) throw file.miss(name, sought.join('\n'));
    refuseOmissions(path, sought, wanted);
    wasReindented ||= !isExact;
    if (row + sought.length === file.lines.length && (given.oldLacksNewline || given.newLacksNewline)) {
      lacksNewline = Boolean(given.newLacksNewline);
    }
    return splicesOf(file, lines, row, newLines);
  });

  splices.sort((one, other) => one.start - other.start || one.end - other.end);
  const clash = splices.find(({ start, end }, at) => {
    const previous = splices[at - 1];
    return previous && (start < previous.end || end === previous.start);
  });
  if (clash) {
    throw refusal(`Two hunks change line ${file.rowAt(clash.start) + 1} of "${path}".`, 'Join them into one hunk.');
  }
  const edited = file.apply(splices);
  const lines = splices.map(({ start }) => file.rowAt(start) + 1);
  return { content: lacksNewline ? withoutLastLineEnd(edited) : edited, lines, wasReindented };
}

export function createdText(hunks: PatchHunk[]): string {
  const content = hunks.flatMap(({ lines }) => lines.map(({ text }) => `${text}\n`)).join('');
  return hunks.at(-1)?.newLacksNewline ? content.slice(0, -1) : content;
}
