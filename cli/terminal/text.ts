// Text from models and repositories must never drive the terminal. So everything that is printed has its control
// characters made visible, and our own colours travel under a mark that no outside text can know.
import { randomUUID } from 'node:crypto';
import picocolors from 'picocolors';
import { t } from './words';

const ESCAPE = '\u001b';
const STYLE_MARK = randomUUID();
const markedStyle = new RegExp(`${STYLE_MARK}\\[\\d+m`, 'g');
/** Control characters other than tab and newline, and those that reorder what is shown. */
const unsafeCharacter = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Chinese takes two columns. */
const wideCharacter = /[\p{sc=Han}\u3000-\u30ff\uff01-\uff60]/gu;

/** Also valid inside a JSON string. */
export function escapeControls(text: string): string {
  return text.replace(unsafeCharacter, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** What may be written to a terminal. */
export function render(text: string, inColour: boolean): string {
  const safe = escapeControls(text.replaceAll('\r\n', '\n'));
  return inColour ? safe.replaceAll(STYLE_MARK, ESCAPE) : safe.replace(markedStyle, '');
}

const colours = picocolors.createColors(true);

function style(name: 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan'): (text: string) => string {
  return (text) => colours[name](text.replaceAll(ESCAPE, escapeControls)).replaceAll(ESCAPE, STYLE_MARK);
}

export const bold = style('bold');
export const dim = style('dim');
export const red = style('red');
export const green = style('green');
export const yellow = style('yellow');
export const cyan = style('cyan');

/** For a path or a command, where a line break could pass for a line of ours. */
export function oneLine(text: string): string {
  return text.replaceAll('\n', '\\n');
}

export function indent(text: string, width = 2): string {
  return text.replace(/(^|\n)(?=[^\n])/g, `$1${' '.repeat(width)}`);
}

type Part = string | false | null | undefined;

export function lines(...parts: Part[]): string {
  return parts.filter(Boolean).join('\n');
}

export function paragraphs(...parts: Part[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function table(rows: string[][]): string {
  const widthOf = (cell = ''): number => render(cell, false).replace(wideCharacter, '  ').length;
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, widthOf(row[column])), 0),
  );
  const pad = (cell: string, column: number): string => cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell));
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

export function count(amount: number, noun: string): string {
  const translated = t(`{0} ${noun}`);
  if (translated !== `{0} ${noun}`) return translated.replace('{0}', String(amount));
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export function duration(milliseconds: number): string {
  return milliseconds < 1000 ? `${milliseconds} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

/** Swedish writes local times as ISO 8601 does. */
export function localTime(time: string): string {
  return new Date(time).toLocaleString('sv');
}
