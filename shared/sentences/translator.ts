/**
 * Translations, keyed by the English. `{0}` is a gap for what is interpolated, and its content is kept as it is. A
 * translation writes `{0*}` instead where the content is a phrase of ForgePilot's own, to be translated in turn.
 */
export type Catalogue = Record<string, string>;

interface Pattern {
  /** The English around the gaps. */
  fixed: string[];
  translation: string;
  isSentence: boolean;
}

/** Each level reads the text once more, so this keeps the time linear. */
const MAX_DEPTH = 4;

export const fixedPartsOf = (english: string): string[] => english.split(/\{\d\}/);

/** Sentences and lines, each with the space after it. A full stop between quotes, as in a task's title, ends none. */
export function splitSentences(text: string): { sentence: string; space: string }[] {
  const pieces = [];
  for (const line of text.split(/(?<=\n)/)) {
    const [lastQuote, length] = [line.lastIndexOf('"'), line.trimEnd().length];
    let [start, isQuoted] = [0, false];
    for (let at = 0; at < length - 1; at++) {
      if (line[at] === '"') isQuoted = !isQuoted && at < lastQuote;
      if (isQuoted || line[at] !== '.' || line[at + 1] !== ' ') continue;
      pieces.push({ sentence: line.slice(start, at + 1), space: ' ' });
      start = at + 2;
    }
    pieces.push({ sentence: line.slice(start, length), space: line.slice(length) });
  }
  return pieces;
}

/** Each gap ends where the next fixed part first occurs, so nothing is tried twice. */
function findGaps(text: string, fixed: string[]): string[] | undefined {
  const [first = '', last = ''] = [fixed[0], fixed.at(-1)];
  if (!text.startsWith(first) || !text.endsWith(last)) return undefined;
  const gaps = [];
  let start = first.length;
  for (const part of fixed.slice(1, -1)) {
    const end = text.indexOf(part, start);
    if (end < 0) return undefined;
    gaps.push(text.slice(start, end));
    start = end + part.length;
  }
  if (start > text.length - last.length) return undefined;
  gaps.push(text.slice(start, text.length - last.length));
  // After "fatal: " or the like, the words are another program's.
  return !first && gaps[0]?.includes(': ') ? undefined : gaps;
}

/** Chinese is written with a space between it and Latin text, and only here is it known which a gap holds. */
function joinSpaced(left: string, right: string): string {
  const seam = left.slice(-1) + right.charAt(0);
  return /^\p{sc=Han}[\w"'`/.~$@<[(-]$|^[!-~]\p{sc=Han}$/u.test(seam) ? `${left} ${right}` : left + right;
}

/**
 * Translates what the broker and its workers wrote, for display only. What the catalogue lacks, such as git's or a
 * server's own words, stays as it came.
 */
export function createTranslator(catalogue: Catalogue): (text: string) => string {
  const exact = new Map<string, string>();
  const patterns: Pattern[] = [];
  for (const [english, translation] of Object.entries(catalogue)) {
    const fixed = fixedPartsOf(english);
    if (fixed.length === 1) exact.set(english, translation);
    else patterns.push({ fixed, translation, isSentence: /(\.|: \{\d\})$/.test(english) });
  }
  // Where several fit, the one that says most is meant.
  patterns.sort((one, other) => other.fixed.join('').length - one.fixed.join('').length);

  function lookUp(text: string, depth: number, onlySentences: boolean): string | undefined {
    const known = exact.get(text);
    if (known !== undefined) return known;
    for (const { fixed, translation, isSentence } of patterns) {
      const gaps = onlySentences && !isSentence ? undefined : findGaps(text, fixed);
      if (!gaps) continue;
      const fill = (piece: string, index: number): string => {
        if (index % 2 === 0) return piece;
        const content = gaps[Number(piece[0])] ?? '';
        return piece.endsWith('*') && depth < MAX_DEPTH ? translatePhrases(content, depth + 1) : content;
      };
      return translation
        .split(/\{(\d\*?)\}/)
        .map(fill)
        .reduce(joinSpaced);
    }
    return undefined;
  }

  /** Reasons and problems come as a list with semicolons, whose first may have been given a capital. */
  function translatePhrases(text: string, depth: number): string {
    const phrases = text.split('; ');
    const found = phrases.map(
      (phrase) =>
        lookUp(phrase, depth, false) ?? lookUp(phrase.charAt(0).toLowerCase() + phrase.slice(1), depth, false),
    );
    return found.some(Boolean) ? phrases.map((phrase, index) => found[index] ?? phrase).join('；') : text;
  }

  return (text) => {
    const pieces = splitSentences(text);
    if (pieces.length === 1 && !text.endsWith('.')) return translatePhrases(text, 0);
    const translated = pieces.map(({ sentence, space }) => {
      const found = lookUp(sentence, 0, true);
      return found?.endsWith('。') && space === ' ' ? found : (found ?? sentence) + space;
    });
    return translated.join('');
  };
}
