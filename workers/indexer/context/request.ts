import { forEachWord } from './words';

/** A first line that is longer is a paragraph, of which this much counts as the title. */
const MAX_TITLE_LENGTH = 200;
export const TITLE_WEIGHT = 3;
/** A report says what is wrong first, and ends in logs and lists of versions. A word this far in counts half. */
const HALF_WEIGHT_BYTES = 2000;
/** They bound the work for a long text. */
const MAX_TERMS = 150;
const MAX_NAMES = 40;
const MAX_MENTIONS = 200;
/** Anything longer is data. */
const MAX_TOKEN_LENGTH = 300;

/** Code has so few of these that they would pass for rare words. */
const fillers = `a about actual after again all also am an and any are as at be because been before being below but by can
  cannot could did do does doesn don each expected fix for from had has have here how however if in instead into is isn issue
  it its just like may me more much must my no not now of on only or other our please problem really same seems should since
  so some still such than thanks that the their them then there these they think this those to too us use very want was way
  we were what when where whether which while who why will with without would you your`;

export interface Term {
  key: number;
  /** As the request first spells it. */
  word: string;
  weight: number;
}

/** Something that may be a path or a module. */
export interface Mention {
  text: string;
  line: number | null;
}

export interface Request {
  title: string;
  /** The weightiest first. */
  terms: Term[];
  /** Each two words that follow each other, as `pairKey` joins them. */
  pairs: Set<number>;
  /** What is written like a name in code, with its weight. */
  names: Map<string, number>;
  /** In the order of the text, but a stack trace's innermost frame first. */
  mentions: Mention[];
}

export function keysOf(text: string): number[] {
  const keys: number[] = [];
  forEachWord(Buffer.from(text), (key) => keys.push(key));
  return keys;
}

export function pairKey(first: number, second: number): number {
  return (Math.imul(first, 31) ^ second) >>> 2;
}

const fillerWords = new Set(fillers.split(/\s+/));

function weightAt(place: number, titleEnd: number): number {
  return place < titleEnd ? TITLE_WEIGHT : 1 / (1 + place / HALF_WEIGHT_BYTES);
}

function readWords(text: string, title: string): Pick<Request, 'terms' | 'pairs'> {
  const [bytes, titleEnd] = [Buffer.from(text), Buffer.byteLength(title)];
  const [found, pairs] = [new Map<number, Term & { count: number }>(), new Set<number>()];
  let [last, lastEnd] = [0, 0];
  forEachWord(bytes, (key, start, end) => {
    if (end > lastEnd) {
      pairs.add(pairKey(last, key));
      [last, lastEnd] = [key, end];
    }
    const known = found.get(key);
    if (known) return void known.count++;
    const word = bytes.toString('utf8', start, end);
    if (!fillerWords.has(word.toLowerCase()))
      found.set(key, { key, word, weight: weightAt(start, titleEnd), count: 1 });
  });
  const terms = [...found.values()].map(({ count, ...term }) => ({
    ...term,
    weight: term.weight * (1 + Math.log(count)),
  }));
  return { terms: terms.sort((one, other) => other.weight - one.weight).slice(0, MAX_TERMS), pairs };
}

function readNames(text: string, title: string): Map<string, number> {
  const names = new Map<string, number>();
  for (const { 0: name, index } of text.matchAll(/[A-Za-z_$][\w$]*/g)) {
    if (names.size === MAX_NAMES) break;
    if (name.length < 3 || name.length > MAX_TOKEN_LENGTH || names.has(name)) continue;
    const [before, after] = [text.slice(Math.max(0, index - 2), index), text[index + name.length] ?? ''];
    const isCode = /_|.[A-Z]/.test(name) || /(`|\w[.#]|::|->)$/.test(before) || /[(`]/.test(after);
    const isProperNoun = /^[A-Z]/.test(name) && /[a-z] /.test(before);
    if (isCode || isProperNoun) names.set(name, weightAt(index, title.length));
  }
  return names;
}

/** The second finds a path that Chinese text touches, and the first one that has Chinese in it. */
const pathTokens = [/(?:[\p{L}\p{N}_./\\@+-]|::)+/gu, /(?:[\w./\\@+-]|::)+/g];
const lineAfterPath = /^(?:["']?, line |:line |[:(]|#L)(\d{1,7})/;

function readMentions(text: string): Mention[] {
  const [frames, others] = [[] as Mention[], [] as Mention[]];
  for (const { 0: token, index } of pathTokens.flatMap((pattern) => [...text.matchAll(pattern)])) {
    if (token.length > MAX_TOKEN_LENGTH || !/[^.][./\\:]+[\p{L}_]/u.test(token)) continue;
    const [place = '', line] = lineAfterPath.exec(text.slice(index + token.length, index + token.length + 20)) ?? [];
    const mention = { text: token.replace(/[.-]+$/, ''), line: line ? Number(line) : null };
    // Python alone prints the innermost frame last.
    (place.includes(', line') ? frames : others).push(mention);
  }
  const different = new Map([...frames.reverse(), ...others].map((one) => [`${one.text} ${one.line}`, one]));
  return [...different.values()].slice(0, MAX_MENTIONS);
}

export function readRequest(whole: string): Request {
  // A form's instructions to whoever fills it in.
  const text = whole
    .replaceAll('\r', '')
    .replace(/<!--[^<]{0,1000}?-->/g, '')
    .trim();
  const [title = ''] = text.slice(0, MAX_TITLE_LENGTH).split('\n');
  return { title, ...readWords(text, title), names: readNames(text, title), mentions: readMentions(text) };
}
