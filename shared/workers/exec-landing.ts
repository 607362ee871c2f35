import type { Selection } from '../domain/changes';
import type { LandingConflict } from '../domain/landing';
import type { ExecScope, TreePair } from './exec';

/** The accepted part of one task's change. `scope` is that task's. */
export type LandingPart = TreePair & Selection & { scope: ExecScope };

/** To the worker a landing is one more task, with a worktree and a journal of its own: `scope` is the landing's. */
export interface LandingRequest {
  scope: ExecScope;
  parts: LandingPart[];
}

/** Each method that returns conflicts writes nothing if there are any. */
export interface ExecLandingProtocol {
  /** The tree of the user's files as they are now. */
  captureUserTree(params: { scope: ExecScope }): string;
  /** Merges the parts with the user's files, in memory. */
  findLandingConflicts(params: LandingRequest): LandingConflict[];
  /** Merges them into the landing's worktree. */
  mergeLanding(params: LandingRequest): LandingConflict[];
  /** Writes them in the user's folder as one transaction of the landing's journal, which `recover` can settle. */
  applyLanding(params: LandingRequest): LandingConflict[];
  /** Once that has gone through, enters each task's share in its own journal. Returns their paths. Safe to repeat. */
  journalLandedTasks(params: { scope: ExecScope; tasks: ExecScope[] }): Record<string, string[]>;
}
