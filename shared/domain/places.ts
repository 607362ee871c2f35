// Finds `src/app.ts:12` in running text. It looks at no file, so it takes only what can hardly be anything else.
import { findMentions, tidyPath } from './mentions';

export interface TextPlace {
  path: string;
  line?: number;
  endLine?: number;
}

export type FoundPlace = TextPlace & { start: number; end: number };

const pathLike = /(?<![\w./\\:@~$+-])[\w.][\w./\\+-]{0,300}/g;
const lineNumbers = /^(?::|#L)([1-9]\d{0,8})(?:[-–]L?(\d{1,9})|:\d{1,5})?(?!\d|\.\d)/;
const hasExtension = /[^./]\.[a-z]\w{0,9}$/i;
const hostName = /^[^/]+\.(com|org|net|io|dev|app|ai|cn|edu|gov|local|localhost|internal|test|example)(\/|$)/i;

function staysInside(path: string): boolean {
  return !/^(?:[/~]|[a-z]+:)/i.test(path) && !path.split('/').includes('..');
}

function placeAt(path: string, after: string): { place: TextPlace; length: number } {
  const [numbers = '', line, endLine] = lineNumbers.exec(after) ?? [];
  const lines = { ...(line && { line: Number(line) }), ...(endLine && { endLine: Number(endLine) }) };
  return { place: { path: tidyPath(path), ...lines }, length: path.length + numbers.length };
}

/** For what is known to name a file, such as a plan's list or a link's address. Null for a glob, a folder or a URL. */
export function asPlace(text: string): TextPlace | null {
  const [, path = '', after = ''] = /^(.*?)((?::|#L)\d.*|#.*)?$/.exec(text) ?? [];
  if (!path || /[*?{]|\/$|^\.$/.test(path) || !staysInside(tidyPath(path))) return null;
  return placeAt(path, after).place;
}

/** A bare name such as `Node.js` is none: it needs a folder, a line, or an `@`. */
export function findPlaces(text: string): FoundPlace[] {
  const mentioned = findMentions(text).flatMap(({ start, end, readings }): FoundPlace[] => {
    const file = readings.find((reading) => reading.kind === 'file' && hasExtension.test(reading.path));
    if (file?.kind !== 'file' || hostName.test(file.path) || !staysInside(file.path)) return [];
    return [{ path: file.path, line: file.line, endLine: file.endLine, start, end }];
  });
  const written = [...text.matchAll(pathLike)].flatMap(({ 0: word, index: start }): FoundPlace[] => {
    const path = word.replace(/[.-]{1,9}$/, '');
    const { place, length } = placeAt(path, text.slice(start + path.length, start + path.length + 24));
    const isPlace = hasExtension.test(path) && (place.line !== undefined || /[/\\]/.test(path));
    if (!isPlace || hostName.test(place.path) || !staysInside(place.path)) return [];
    return mentioned.some((other) => other.start <= start && start < other.end)
      ? []
      : [{ ...place, start, end: start + length }];
  });
  return [...mentioned, ...written].sort((one, other) => one.start - other.start);
}

/** The text in pieces, of which those with a place are links. */
export function splitAtPlaces(text: string): { text: string; place?: TextPlace }[] {
  let at = 0;
  const pieces = findPlaces(text).flatMap(({ start, end, ...place }) => {
    const before = text.slice(at, start);
    at = end;
    return [{ text: before }, { text: text.slice(start, end), place }];
  });
  return [...pieces, { text: text.slice(at) }].filter((piece) => piece.text !== '');
}
