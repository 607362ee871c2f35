// Reads `@…` in a message. It looks at no file, so every client and the broker read a text alike.
import type { Reference } from './reference-terms';

export interface Mention {
  start: number;
  end: number;
  /** What it may mean, the likeliest first. */
  readings: Reference[];
  /** It names its kind, so it is an error if nothing fits. Any other mention then stays text, as `@types/node` does. */
  isCertain: boolean;
}

export const mentionKinds = ['file', 'folder', 'symbol', 'changes', 'terminal'] as const;
export type MentionKind = (typeof mentionKinds)[number];

/** Anything longer is data. */
const MAX_NAME_LENGTH = 1000;

const code = /^ *(```|~~~)[^]*?(?:^ *\1|(?![^]))|`[^`\n]+`/gm;
/** Not inside a word, an address or a path. Chinese puts no space before it. */
const opening = String.raw`(?<![\w.+/\\@=-])@(?:(file|folder|symbol|terminal):)?`;
const nameCharacter = String.raw`[^\s"，。；：！？、（）“”]`;
const mention = new RegExp(String.raw`${opening}(?:"([^"\n]+)"(:\d+(?:-\d+)?)?|(${nameCharacter}+))`, 'g');
const openMention = new RegExp(String.raw`${opening}(?:"([^"\n]*)|(${nameCharacter}*))$`);
const lineNumbers = /(?::|#L)([1-9]\d{0,8})(?:-L?([1-9]\d{0,8}))?$/;
const identifier = /^[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::)[\p{L}_$][\p{L}\p{N}_$]*)*$/u;
const sentenceEnd = /(?:['’]s)?[.,;:!?)\]}>'’]{0,9}$/;

export function tidyPath(path: string): string {
  const tidy = path.replaceAll('\\', '/').replace(/^(?:\.\/)+/, '');
  return (tidy.endsWith('/') ? tidy.slice(0, -1) : tidy) || '.';
}

function asFile(name: string): Reference {
  const [numbers = '', first, last = first] = lineNumbers.exec(name) ?? [];
  const path = tidyPath(name.slice(0, name.length - numbers.length));
  if (!first) return { kind: 'file', path };
  const [line, endLine] = [Number(first), Number(last)].sort((one, other) => one - other);
  return { kind: 'file', path, line, endLine };
}

function readingsOf(kind: string | undefined, name: string): Reference[] {
  const folder: Reference = { kind: 'folder', path: tidyPath(name) };
  if (kind === 'symbol' || kind === 'terminal') return [{ kind, name }];
  if (kind) return [kind === 'file' ? asFile(name) : folder];
  if (name === 'changes' || name === 'terminal') return [{ kind: name }];
  if (/^[/\\~]/.test(name) || /^\.*$/.test(name)) return [];
  if (/[/\\]$/.test(name)) return [folder];
  return [asFile(name), folder, ...(identifier.test(name) ? [{ kind: 'symbol', name } as const] : [])];
}

/** In the order of the text. Code in backticks holds none, which is also the way to write one that is not meant. */
export function findMentions(text: string): Mention[] {
  const prose = text.replace(code, (block) => ' '.repeat(block.length));
  return [...prose.matchAll(mention)].flatMap(({ 0: whole, 1: kind, 2: quoted, 3: lines = '', 4: word, index }) => {
    if (whole.length > MAX_NAME_LENGTH) return [];
    const name = word === undefined ? `${quoted}${lines}` : word.replace(sentenceEnd, '');
    // Chinese may follow a Latin name, or a file's extension, with no space between them.
    const latin = word && /^[!-~]+/.exec(name)?.[0].replace(sentenceEnd, '');
    const file = word && /^.+?\.[a-z][!-~]*(?=[^ -~])/i.exec(name)?.[0].replace(sentenceEnd, '');
    const isKeyword = !kind && (latin === 'changes' || latin === 'terminal');
    const names = isKeyword ? [latin] : [...new Set([name, file || name, latin || name])];
    const readings = name ? names.flatMap((each) => readingsOf(kind, each)) : [];
    const end = index + whole.length - (word === undefined ? 0 : word.length - name.length);
    return readings.length > 0 ? { start: index, end, readings, isCertain: isKeyword || kind !== undefined } : [];
  });
}

export interface OpenMention {
  start: number;
  kind: MentionKind | null;
  query: string;
}

/** The mention that is being typed at the caret. */
export function mentionAt(text: string, caret: number): OpenMention | null {
  const from = Math.max(0, caret - MAX_NAME_LENGTH);
  const match = openMention.exec(text.slice(from, caret));
  if (!match) return null;
  const start = from + match.index;
  const isCode = [...text.matchAll(code)].some(({ 0: block, index }) => index < start && start < index + block.length);
  return isCode
    ? null
    : { start, kind: (match[1] as MentionKind | undefined) ?? null, query: match[2] ?? match[3] ?? '' };
}

/** The text that `findMentions` reads as this name. */
export function writeMention(name: string, kind?: MentionKind): string {
  const isPlain = new RegExp(`^${nameCharacter}+$`).test(name) && name.replace(sentenceEnd, '') === name;
  const named = kind ?? (name === 'changes' || name === 'terminal' || name.startsWith('~') ? 'file' : undefined);
  return `@${named ? `${named}:` : ''}${isPlain ? name : `"${name}"`}`;
}
