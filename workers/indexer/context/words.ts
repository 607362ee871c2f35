/** Raise it whenever a text's keys change. Every text index is then built again. */
export const WORDS_VERSION = 2;
export const WORD_KEY_BITS = 30;

/** Longer names are mostly generated, and would double the postings. Their parts still count. */
const MAX_NAME_PARTS = 4;

/** `start` and `end` count bytes. */
export type TakeWord = (key: number, start: number, end: number) => void;

const OTHER = 0;
const LOWER = 1;
const UPPER = 2;
const DIGIT = 3;
const JOINER = 4;
const WIDE = 5;
const kinds = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte > 127 ? WIDE : [/[a-z]/, /[A-Z]/, /\d/, /[_-]/].findIndex((kind) => kind.test(String.fromCharCode(byte))) + 1,
);
const [A, D, E, I, O, R, S, T, U, Y, G, N] = Buffer.from('adeiorstuygn');

/** Scripts that put no spaces between words, or else letters of any other. */
const wideWord =
  /([\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}ー]+)|[^\P{L}\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}]{2,}/gu;
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

function add(hash: number, letter: number): number {
  return Math.imul(hash ^ letter, 0x9e3779b1);
}

function keyOf(hash: number): number {
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> (32 - WORD_KEY_BITS);
}

/** Where an English word ends without its inflection, so that parse, parser and parsing are one. */
function endOfStem(text: Uint8Array, start: number, wordEnd: number): number {
  let end = wordEnd;
  if (end - start < 4) return end;
  let last = text[end - 1]! | 32;
  let before = text[end - 2]! | 32;
  if (last === S && before !== S && before !== U) {
    if (--end - start < 4) return end;
    last = before;
    before = text[end - 2]! | 32;
  }
  const length = end - start;
  if (last === D && before === E && length > 4) end -= 2;
  else if (last === R && (before === E || before === O) && length > 5) end -= 2;
  else if (last === G && before === N && length > 5 && (text[end - 3]! | 32) === I) end -= 3;
  else if (last === N && before === O && length > 6 && (text[end - 3]! | 32) === I) end -= 3;
  while (end - start > 3 && ((last = text[end - 1]! | 32) === E || last === I || last === Y)) end--;
  before = text[end - 2]! | 32;
  if (last === before && end - start > 3) return end - 1;
  return last === T && before === A && end - start > 6 ? end - 2 : end;
}

/** Takes the parts of the name at `start`, then the whole of it. Returns where it ends. */
function takeName(text: Uint8Array, start: number, take: TakeWord): number {
  const { length } = text;
  let at = start;
  let end = start;
  let parts = 0;
  let whole = 0;
  let wholeStem = 0;
  for (let kind = kinds[text[at]!]!; kind >= LOWER && kind <= DIGIT; parts++) {
    const from = at;
    while (++at < length && kinds[text[at]!] === kind);
    if (kind === UPPER && at < length && kinds[text[at]!] === LOWER) {
      // The last capital of HTTPServer begins the next part, but that of URLs does not.
      const isPlural = text[at] === S && (at + 1 === length || kinds[text[at + 1]!] !== LOWER);
      if (at - from > 1 && !isPlural) at--;
      else while (++at < length && kinds[text[at]!] === LOWER);
    }
    const stemEnd = kind === DIGIT ? at : endOfStem(text, from, at);
    let part = 0;
    for (let next = from; next < stemEnd; next++) {
      const letter = text[next]! | 32;
      part = add(part, letter);
      whole = add(whole, letter);
    }
    wholeStem = whole;
    for (let next = stemEnd; next < at; next++) whole = add(whole, text[next]! | 32);
    if (kind !== DIGIT && at - from > 1) take(keyOf(part), from, at);
    end = at;
    kind = at < length ? kinds[text[at]!]! : OTHER;
    if (kind === JOINER) kind = ++at < length ? kinds[text[at]!]! : OTHER;
  }
  if (parts > 1 && parts <= MAX_NAME_PARTS) take(keyOf(wholeStem), start, end);
  return end;
}

/** Chinese has no spaces, so each two neighbouring characters stand for a word. */
function takeWide(text: Uint8Array, start: number, take: TakeWord): number {
  let end = start;
  while (end < text.length && text[end]! > 127) end++;
  const run = decoder.decode(text.subarray(start, end));
  let [place, at] = [0, start];
  function takeLetters(from: number, to: number): void {
    const letters = run.slice(from, to).toLowerCase();
    at += Buffer.byteLength(run.slice(place, (place = from)));
    let hash = 0;
    for (let next = 0; next < letters.length; next++) hash = add(hash, letters.charCodeAt(next));
    take(keyOf(hash), at, at + Buffer.byteLength(letters));
  }
  for (const { 0: word, 1: unspaced, index } of run.matchAll(wideWord)) {
    if (unspaced === undefined || word.length === 1) takeLetters(index, index + word.length);
    else for (let from = index; from < index + word.length - 1; from++) takeLetters(from, from + 2);
  }
  return end;
}

/**
 * Calls `take` with a well-mixed key of `WORD_KEY_BITS` for each word of some UTF-8. A name gives its parts and itself,
 * so that `maxSize`, `MAX_SIZE` and `max-size` give the same three keys. It runs on every byte of the project.
 */
export function forEachWord(text: Uint8Array, take: TakeWord): void {
  const { length } = text;
  for (let at = 0; at < length;) {
    const kind = kinds[text[at]!]!;
    if (kind === OTHER || kind === JOINER) at++;
    else if (kind === WIDE) at = takeWide(text, at, take);
    else if (kind !== DIGIT) at = takeName(text, at, take);
    // A number, with the letters of a hexadecimal one or of its unit.
    else while (++at < length && kinds[text[at]!]! >= LOWER && kinds[text[at]!]! <= DIGIT);
  }
}
