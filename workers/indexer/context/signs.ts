import type { Weights } from '@shared/domain/ranking';
import type { Finding, Findings } from './evidence';

/**
 * For each sign, the weight that sets it, and what it adds at full strength while that weight is 1. A result's reasons
 * and ranges come in this order.
 */
const signs = {
  named: ['paths', 2],
  defines: ['symbols', 0.5],
  meaning: ['meaning', 1],
  passage: ['words', 1],
  words: ['words', 1],
  symbolWords: ['symbols', 0.5],
  pathWords: ['paths', 0.5],
  changed: ['changes', 0.5],
  imported: ['imports', 0.1],
  recent: ['recency', 0.25],
} as const satisfies Record<string, [keyof Weights, number]>;
type Sign = keyof typeof signs;
const signNames = Object.keys(signs) as Sign[];

export type Evidence = Partial<Record<Sign, Findings | null>>;

/** What one sign adds to a file's score. */
export interface Part {
  sign: Sign;
  finding: Finding;
  score: number;
}

export function partsOf(file: string, evidence: Evidence, weights: Weights): Part[] {
  const parts: Part[] = [];
  for (const sign of signNames) {
    const [finding, [weight, worth]] = [evidence[sign]?.get(file), signs[sign]];
    if (finding && weights[weight] > 0)
      parts.push({ sign, finding, score: weights[weight] * worth * finding.strength });
  }
  return parts;
}
