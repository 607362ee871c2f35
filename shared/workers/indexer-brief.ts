import type { Claim } from '../domain/brief';
import type { Doubt } from '../domain/brief-terms';
import type { ViewScope } from './indexer-scope';

export interface BriefState {
  /** Of the key files' content and the modules' names. */
  keyDigest: string;
  fileCount: number;
}

export interface BriefFacts extends BriefState {
  claims: Claim[];
  doubts: Doubt[];
}

export interface BriefProtocol {
  /** `lines` has the length of each of `paths`, and null for one that the reader has no such file for. */
  checkBrief(params: { scope: ViewScope; paths: string[] }): BriefState & { lines: (number | null)[] };
  gatherBrief(params: { scope: ViewScope }): BriefFacts;
  /** The starts of the files that say most about the project, with numbered lines. */
  excerptsForBrief(params: { scope: ViewScope; maxLength: number }): { path: string; text: string }[];
}
