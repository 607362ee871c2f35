import type { RankedFile } from '@shared/domain/search';
import type { FileEntry } from '../catalog/entry';

export type Range = RankedFile['ranges'][number];

/** What one sign says for a file. */
export interface Finding {
  /** From 0 to 1. */
  strength: number;
  /** Goes on from "This file…". */
  reason: string;
  ranges?: Range[];
}

export type Findings = Map<FileEntry, Finding>;

export function keepStronger(findings: Findings, file: FileEntry, finding: Finding): void {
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
  return [...new Set(words)]
    .slice(0, 3)
    .map((word) => `"${word.slice(0, 40)}"`)
    .join(', ');
}

/** Inverse document frequency, as BM25 has it. */
export function rarity(having: number, total: number): number {
  return Math.log(1 + (total - having + 0.5) / (having + 0.5));
}
