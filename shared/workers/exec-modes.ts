import type { Citation, Upload } from '../domain/modes';
import type { Scoped, Snapshot, TreePair } from './exec';

export type ReviewTarget = { revision: string } | { patch: Upload } | { path: string };

/** How a change is divided for a reviewer: into at most `maxParts` parts of `partLength` characters. */
export interface Division extends TreePair {
  partLength: number;
  maxParts: number;
}

export interface ChangePart {
  text: string;
  count: number;
  /** The files that no part shows whole. */
  notShown: string[];
}

export type CheckedFix = { patch: string } | { patchProblem: string };

export interface ExecModesProtocol {
  /** Pins the two sides of what is to be reviewed. From then on, the task's reads and diffs are of those. */
  prepareReview(params: Scoped<{ target: ReviewTarget }>): { isDetached: boolean };
  /** What `prepareReview` has pinned. */
  reviewedChange(params: Scoped): Snapshot;
  /** `part` counts from 0. */
  describePart(params: Scoped<Division & { part: number }>): ChangePart;
  /** Tries each patch on `tree`, and writes it anew, as `git apply` needs it. */
  checkFixes(params: Scoped<{ tree: string; fixes: { path: string; patch: string }[] }>): CheckedFix[];
  checkCitations(params: Scoped<{ text: string }>): Citation[];
}
