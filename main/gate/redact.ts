import { MASK } from '@shared/domain/sensitive-files';
import { tokenShapes } from './token-shapes';

/** Local servers take placeholder keys such as "none" or "lm-studio", and masking those would mangle ordinary text. */
const MIN_KEY_LENGTH = 12;
/** For the values of all projects. The pattern made of them runs on the broker's thread. */
const MAX_KNOWN_LENGTH = 120_000;
/** Longer text is known by its pieces, as a pattern cannot hold a literal of any length. */
const pieces = /.{1,4096}/gs;

/** How workers say that they have left text out, which they do without knowing what is secret. */
const cutMark = / ?\[\.\.\. omitted end of long line\]|\n\[… [^\n]{1,200} …\]\n|…/g;
const MAX_CUTS = 200;
/** Less than this, beside a cut, could be any word. */
const MIN_FRAGMENT_LENGTH = 8;

export type Span = [start: number, end: number];

/** As it is, inside JSON, inside a URL, and as bytes that are read one to a character. */
function spellings(secret: string): string[] {
  const whole = secret.toWellFormed();
  return [whole, JSON.stringify(whole).slice(1, -1), encodeURIComponent(whole), Buffer.from(whole).toString('latin1')];
}

export function merged(spans: Span[]): Span[] {
  const apart: Span[] = [];
  for (const [start, end] of spans.sort(([one], [other]) => one - other)) {
    const last = apart.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else apart.push([start, end]);
  }
  return apart;
}

export function maskSpans(text: string, spans: Span[]): string {
  let [masked, copied] = ['', 0];
  for (const [start, end] of spans) [masked, copied] = [masked + text.slice(copied, start) + MASK, end];
  return masked + text.slice(copied);
}

interface Memory {
  keys: Set<string>;
  /** Those met longest ago come first. */
  values: Set<string>;
  known?: { pattern: RegExp; text: string };
}

/** Masks well-known tokens, and every secret that this broker has met. It keeps them in memory only. */
export class Redactor {
  /**
   * Whether a stored token may read the tenant's text or, with none named, anyone's. A piece beside a cut is then not
   * masked: watching how far the mask reaches would let it guess another's secret a character at a time.
   */
  isShared: (tenant?: string) => boolean = () => false;

  constructor(private readonly memory: Memory = { keys: new Set(), values: new Set() }) {}

  /** The same secrets, for text that only this tenant can read. */
  within(tenant: string): Redactor {
    const view = new Redactor(this.memory);
    view.isShared = () => this.isShared(tenant);
    return view;
  }

  /** A model's key or a granted variable. */
  remember(key: string | null | undefined): void {
    if (!key || key.length < MIN_KEY_LENGTH || this.memory.keys.has(key)) return;
    this.memory.keys.add(key);
    this.memory.known = undefined;
  }

  /** Values from sensitive files, which a worker has told from ordinary ones. */
  rememberValues(values: string[]): void {
    for (const value of values) {
      if (!this.memory.values.delete(value)) this.memory.known = undefined;
      this.memory.values.add(value);
    }
    let length = [...this.memory.values].reduce((sum, value) => sum + value.length, 0);
    for (const oldest of this.memory.values) {
      if (length <= MAX_KNOWN_LENGTH) return;
      this.memory.values.delete(oldest);
      length -= oldest.length;
    }
  }

  redact(text: string): string {
    return maskSpans(text, this.find(text));
  }

  /** Where the secrets are, in order and apart. With `mayGoOn`, the text may end in the middle of one. */
  find(text: string, { mayGoOn = false } = {}): Span[] {
    const spansOf = (pattern: RegExp): Span[] =>
      [...text.matchAll(pattern)].map(({ 0: { length }, index }) => [index, index + length]);
    const known = (this.memory.known ??= this.compile());
    const cuts = [...spansOf(cutMark).slice(0, MAX_CUTS), ...(mayGoOn ? [[text.length, text.length] as Span] : [])];
    const fragments = (this.isShared() ? [] : cuts).flatMap(([before, after]) =>
      [before - MIN_FRAGMENT_LENGTH, after].flatMap((start) => fragmentAt(text, start, known.text)),
    );
    return merged([...spansOf(tokenShapes), ...spansOf(known.pattern), ...fragments]);
  }

  private compile(): { pattern: RegExp; text: string } {
    const spelt = new Set([...this.memory.keys, ...this.memory.values].flatMap(spellings));
    const literals = [...spelt]
      .flatMap((secret) => secret.match(pieces) ?? [])
      .filter((piece) => spelt.has(piece) || piece.length >= MIN_KEY_LENGTH)
      .sort((one, other) => other.length - one.length);
    const source = literals.map((literal) => literal.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
    return { pattern: new RegExp(source || '(?!)', 'gi'), text: literals.join('\0') };
  }
}

/** The piece of a known secret that the text has at `from`, as far as it reaches on both sides. */
function fragmentAt(text: string, from: number, known: string): Span[] {
  let [start, end] = [from, from + MIN_FRAGMENT_LENGTH];
  const at = start < 0 || end > text.length ? -1 : known.indexOf(text.slice(start, end));
  if (at < 0) return [];
  const agrees = (index: number): boolean => text[index] !== undefined && text[index] === known[at + index - from];
  while (agrees(start - 1)) start--;
  while (agrees(end)) end++;
  return [[start, end]];
}
