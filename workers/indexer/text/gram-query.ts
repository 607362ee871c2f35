import { type AST, RegExpParser } from '@eslint-community/regexpp';
import { gramsOf } from './grams';

/** What a file must hold to be worth reading: a trigram, all of some conditions, or any of them. */
export type GramQuery = number | { all: GramQuery[] } | { any: GramQuery[] };

/** A long literal has rare trigrams enough among this many. */
const MAX_GRAMS = 48;
/** Of the ways to spell one stretch of a regex. */
const MAX_SPELLINGS = 12;

const anyFile: GramQuery = { all: [] };

export function holding(text: string): GramQuery {
  const grams = gramsOf(text);
  const step = Math.ceil(grams.length / MAX_GRAMS);
  return { all: grams.filter((_, place) => place % step === 0) };
}

function joined(starts: string[], ends: string[] | null): string[] | null {
  return ends && starts.length * ends.length <= MAX_SPELLINGS
    ? starts.flatMap((start) => ends.map((end) => start + end))
    : null;
}

function union(lists: (string[] | null)[]): string[] | null {
  const all = lists.every((list) => list !== null) ? lists.flat() : null;
  return all && all.length <= MAX_SPELLINGS ? all : null;
}

/** Every text that the node can match; null where there are too many. */
function spellings(node: AST.Node): string[] | null {
  switch (node.type) {
    case 'Character':
      return [String.fromCodePoint(node.value)];
    case 'Assertion':
      return [''];
    case 'CharacterClass':
      // ripgrep reads these as operations on sets.
      return node.negate || /&&|--|~~/.test(node.raw) ? null : union(node.elements.map(spellings));
    case 'Group':
    case 'CapturingGroup':
      return union(node.alternatives.map(spellings));
    case 'Alternative':
      return node.elements.reduce<string[] | null>((starts, next) => starts && joined(starts, spellings(next)), ['']);
    case 'Quantifier':
      return node.max === 1 ? union([node.min === 0 ? [''] : [], spellings(node.element)]) : null;
    default:
      return null;
  }
}

function neededInside(node: AST.Element): GramQuery {
  if (node.type === 'Quantifier') return node.min > 0 ? neededInRow([node.element]) : anyFile;
  return node.type === 'Group' || node.type === 'CapturingGroup' ? neededByOneOf(node.alternatives) : anyFile;
}

function neededInRow(elements: AST.Element[]): GramQuery {
  const all: GramQuery[] = [];
  let stretch = [''];
  for (const element of elements) {
    const own = spellings(element);
    const longer = joined(stretch, own);
    if (!longer) all.push({ any: stretch.map(holding) }, own ? anyFile : neededInside(element));
    stretch = longer ?? own ?? [''];
  }
  return { all: [...all, { any: stretch.map(holding) }] };
}

function neededByOneOf(alternatives: AST.Alternative[]): GramQuery {
  return { any: alternatives.map(({ elements }) => neededInRow(elements)) };
}

/** Rewrites what ripgrep has and JavaScript lacks, into something that asks no more of a file. */
function inJavaScriptSyntax(regex: string): string {
  return regex.replace(/^\(\?[imsU]+\)|\(\?P<|\[:\^?[a-z]+:\]|\\./gsu, (token) => {
    if (token.startsWith('(')) return token.endsWith('<') ? '(?<' : '';
    if (token.startsWith('[')) return '\\w';
    if (/^\\[<>Az]$/.test(token)) return '\\b';
    return /^\\[^\w]$/u.test(token) ? `\\u{${token.codePointAt(1)?.toString(16)}}` : token;
  });
}

/** Only a regex that both dialects read alike is taken apart. Any other asks nothing, so every file is searched. */
export function neededByRegex(regex: string): GramQuery {
  const source = inJavaScriptSyntax(regex);
  // To ripgrep, a bracket that follows at once is a member of the class.
  if (/\[\^?\]/.test(source)) return anyFile;
  try {
    return neededByOneOf(new RegExpParser().parsePattern(source, 0, source.length, { unicode: true }).alternatives);
  } catch {
    return anyFile;
  }
}
