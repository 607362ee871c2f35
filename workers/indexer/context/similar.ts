import type { SimilarChunk } from '@shared/workers/indexer';
import type { View } from '../view';
import type { Findings } from './evidence';

/** The file this many places after the closest counts half. */
const HALF_STRENGTH_PLACES = 5;

/** Only the order counts, because each model has a scale of its own. */
export function findClose(view: View, similar: SimilarChunk[]): Findings {
  const findings: Findings = new Map();
  for (const { path, line, endLine } of similar.toSorted((one, other) => other.similarity - one.similarity)) {
    if (!view.get(path)) continue;
    const strength = 1 / (1 + findings.size / HALF_STRENGTH_PLACES);
    if (!findings.has(path)) findings.set(path, { strength, reason: 'is close in meaning', ranges: [] });
    findings.get(path)?.ranges?.push({ line, endLine });
  }
  return findings;
}
