import { isAscii, isUtf8 } from 'node:buffer';
import type { Match, TextQuery } from '@shared/domain/search';
import { matchOf } from './match';

const wordCharacters = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}`;

function wordEdges(more: string): { before: RegExp; after: RegExp } {
  return {
    before: new RegExp(`[${wordCharacters}${more}]$`, 'u'),
    after: new RegExp(`^[${wordCharacters}${more}]`, 'u'),
  };
}
/** ripgrep finds no edge of a word beside bytes that are not UTF-8. */
const edges = { inUtf8: wordEdges(''), elsewhere: wordEdges('\ufffd') };

/** Decoding hides the difference between this character and bytes that are not UTF-8. */
export function canMatchInProcess({ query, regex }: TextQuery): boolean {
  return !regex && query.isWellFormed() && !query.includes('\ufffd');
}

/** Finds the lines that ripgrep would. For a few files that takes less time than starting it. */
export function literalMatcher({
  query,
  ignoreCase,
  wholeWord,
}: TextQuery): (path: string, bytes: Buffer) => Generator<Match> {
  const needle = Buffer.from(query);
  const pattern = query.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&');
  const [anyScript, asciiOnly] = ['gu', 'g'].map((flags) => new RegExp(pattern, ignoreCase ? `${flags}i` : flags)) as [
    RegExp,
    RegExp,
  ];

  return function* (path, bytes) {
    if (!ignoreCase && !bytes.includes(needle)) return;
    const isPlain = isAscii(bytes);
    const text = bytes.toString(isPlain ? 'latin1' : 'utf8');
    const regex = isPlain && isAscii(needle) ? asciiOnly : anyScript;
    const { before, after } = isPlain || isUtf8(bytes) ? edges.inUtf8 : edges.elsewhere;
    let [line, lineStart, from] = [1, 0, 0];
    let lineEnd = text.indexOf('\n');
    for (let found; (regex.lastIndex = from), (found = regex.exec(text));) {
      const [start, end] = [found.index, regex.lastIndex];
      if (
        wholeWord &&
        (before.test(text.slice(Math.max(0, start - 2), start)) || after.test(text.slice(end, end + 2)))
      ) {
        from = start + ((text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1);
        continue;
      }
      for (; lineEnd !== -1 && lineEnd < start; line++) lineEnd = text.indexOf('\n', (lineStart = lineEnd + 1));
      from = lineEnd === -1 ? text.length : lineEnd;
      yield matchOf(path, line, text.slice(lineStart, from), start - lineStart, end - start);
    }
  };
}
