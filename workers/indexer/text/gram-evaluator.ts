import type { GramQuery } from './gram-query';

/** After this many trigrams in a row that rule out no file, the commoner ones are not worth their reads. */
const MAX_USELESS_GRAMS = 3;

/** Gives the ascending places of a segment's files that have a trigram. */
type LookUp = (gram: number) => number[];
/** Gives the places of the files that may meet a query; null for all. */
type Evaluator = (lookUp: LookUp) => number[] | null;

function intersect(one: number[], other: number[]): number[] {
  const both: number[] = [];
  for (let [at, next] = [0, 0]; at < one.length && next < other.length;) {
    if (one[at] === other[next]) both.push(one[at++]!);
    else if (one[at]! < other[next]!) at++;
    else next++;
  }
  return both;
}

function anyOf(parts: Evaluator[]): Evaluator {
  if (parts.length === 1) return parts[0]!;
  return (lookUp) => {
    const lists = parts.map((part) => part(lookUp));
    return lists.every((list) => list !== null) ? [...new Set(lists.flat())].sort((one, other) => one - other) : null;
  };
}

/** It learns from each segment which parts are rare, and asks those first: most segments then end after a read or two. */
function allOf(parts: Evaluator[]): Evaluator {
  const ranked = parts.map((evaluate) => ({ evaluate, asked: 0, files: 0 }));
  const rarity = ({ asked, files }: (typeof ranked)[number]): number => (asked === 0 ? -1 : files / asked);
  return (lookUp) => {
    let found: number[] | null = null;
    let useless = 0;
    for (const part of ranked.sort((one, other) => rarity(one) - rarity(other))) {
      if (found?.length === 0 || (useless >= MAX_USELESS_GRAMS && part.asked > 0)) break;
      const own = part.evaluate(lookUp);
      if (!own) continue;
      part.asked++;
      part.files += own.length;
      const fewer: number[] = found ? intersect(found, own) : own;
      useless = fewer.length === found?.length ? useless + 1 : 0;
      found = fewer;
    }
    return found;
  };
}

/** Where one condition is all that a choice offers, it is ranked among its neighbours. */
function conditionsOf(query: GramQuery): GramQuery[] {
  if (typeof query === 'number') return [query];
  if ('all' in query) return query.all.flatMap(conditionsOf);
  return query.any.length === 1 ? conditionsOf(query.any[0]!) : [query];
}

/** For one query, and all segments in turn. */
export function evaluatorOf(query: GramQuery): Evaluator {
  if (typeof query === 'number') return (lookUp) => lookUp(query);
  return 'any' in query ? anyOf(query.any.map(evaluatorOf)) : allOf(conditionsOf(query).map(evaluatorOf));
}

export function rulesNothingOut(query: GramQuery): boolean {
  if (typeof query === 'number') return false;
  return 'any' in query ? query.any.some(rulesNothingOut) : query.all.every(rulesNothingOut);
}
