import type { Range } from './evidence';
import { pairKey, type Term } from './request';
import { forEachWord } from './words';

/** A passage is two neighbouring blocks, so about a screen of code. */
const BLOCK_LINES = 15;
/** What lies further into a file is a table or generated, and would take a query tens of milliseconds. */
const MAX_READ_BYTES = 512 * 1024;

export interface Passage extends Range {
  score: number;
}

export interface Reading {
  /** The best first. They may overlap. */
  passages: Passage[];
  /** The request's words that the file has, the weightiest first. */
  words: string[];
  lineCount: number;
}

interface Block extends Range {
  /** By the key of a word, or of a pair of words. */
  weights: Map<number, number>;
}

/** Finds where a text has many of the request's words close together. */
export function readPassages(whole: Buffer, terms: Map<number, Term>, pairs: Set<number>): Reading {
  const text = whole.subarray(0, MAX_READ_BYTES);
  const [blocks, seen] = [new Map<number, Block>(), new Set<Term>()];
  let [line, lineEnd, last, lastEnd] = [1, text.indexOf(10), 0, 0];
  forEachWord(text, (key, start, end) => {
    // A whole name comes after its parts, and is no next word.
    const pair = end > lastEnd ? pairKey(last, key) : -1;
    if (end > lastEnd) last = key;
    lastEnd = end;
    const term = terms.get(key);
    if (!term) return;
    for (; lineEnd !== -1 && lineEnd < start; line++) lineEnd = text.indexOf(10, lineEnd + 1);
    const place = Math.floor((line - 1) / BLOCK_LINES);
    const block = blocks.get(place) ?? { line, endLine: line, weights: new Map<number, number>() };
    blocks.set(place, block);
    block.endLine = line;
    block.weights.set(key, term.weight);
    // A word counts twice where it follows the same word as in the request, as it does in a quoted message.
    if (pairs.has(pair)) block.weights.set(pair, term.weight);
    seen.add(term);
  });
  for (; lineEnd !== -1 && lineEnd < whole.length - 1; line++) lineEnd = whole.indexOf(10, lineEnd + 1);

  const passages = [...blocks].map(([place, block]) => {
    const next = blocks.get(place + 1) ?? block;
    let score = 0;
    for (const weight of block.weights.values()) score += weight;
    for (const [key, weight] of next.weights) if (!block.weights.has(key)) score += weight;
    return { line: block.line, endLine: next.endLine, score };
  });
  return {
    passages: passages.sort((one, other) => other.score - one.score),
    words: [...seen].sort((one, other) => other.weight - one.weight).map(({ word }) => word),
    lineCount: line,
  };
}
