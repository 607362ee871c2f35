import type { Claim } from '@shared/domain/brief';
import type { ConfidenceLevel } from '@shared/domain/brief-terms';
import type { BriefFacts } from '@shared/workers/indexer-brief';
import { entity, json, key, optional, text } from '../store/columns';

export interface WrittenPart {
  claims: Claim[];
  dropped: number;
  /** The model's own estimate. */
  confidence: ConfidenceLevel;
  model: string;
  writtenAt: string;
  /** Of the files that it was written from. */
  keyDigest: string;
}

export interface BriefRow {
  projectId: string;
  facts: BriefFacts;
  gatheredAt: string;
  written: WrittenPart | null;
}

export const briefTables = {
  briefs: entity<BriefRow>('briefs', { projectId: key(text), facts: json, gatheredAt: text, written: optional(json) }),
};
