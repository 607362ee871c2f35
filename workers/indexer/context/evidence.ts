import { clipEnd } from '@shared/domain/clip';
import type { RankedFile } from '@shared/domain/search';

const MAX_WORD_LENGTH = 40;

export type Range = RankedFile['ranges'][number];

/** What one sign says for a file. */
export interface Finding {
  /** From 0 to 1. */
  strength: number;
  /** Goes on from "This file…". Without it, the file's words are the reason. */
  reason?: string;
  ranges?: Range[];
  /** The request's names that the file defines, the weightiest first. */
  names?: string[];
  /** The request gives the path of this file and of no other. */
  isReference?: boolean;
}

/** By path, because a file that is indexed during a query gets a new entry. */
export type Findings = Map<string, Finding>;

export function keepStronger(findings: Findings, file: string, finding: Finding): void {
  if (finding.strength > (findings.get(file)?.strength ?? 0)) findings.set(file, finding);
}

/** Scales the strengths so that the greatest is 1, unless it is below `least`. */
export function scaled(findings: Findings, least = Number.MIN_VALUE): Findings {
  let greatest = least;
  for (const { strength } of findings.values()) greatest = Math.max(greatest, strength);
  for (const finding of findings.values()) finding.strength /= greatest;
  return findings;
}

/** The first few, which is all that a reason has room for. */
export function listed(words: string[]): string {
  const kept: string[] = [];
  // A part of a name says nothing beside the whole.
  for (const word of words) if (kept.length < 3 && !kept.some((other) => other.includes(word))) kept.push(word);
  return kept.map((word) => `"${clipEnd(word, MAX_WORD_LENGTH)}"`).join(', ');
}

/** Inverse document frequency, as BM25 has it. */
export function rarity(having: number, total: number): number {
  return Math.log(1 + (total - having + 0.5) / (having + 0.5));
}
