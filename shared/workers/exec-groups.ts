import type { Selection } from '../domain/changes';
import type { TaskBase } from '../domain/vocabulary';
import type { ExecScope, PinnedBase, TreePair } from './exec';

export interface ExecGroupsProtocol {
  /** Fixes what a task would start from now, so that several can start from it at any time. */
  pinBase(params: { scope: ExecScope; base: TaskBase }): PinnedBase;
  /** Makes the accepted part of each change on `base`, in order. A conflict is `PATCH_CONFLICT`. */
  stackChanges(params: { scope: ExecScope; base: PinnedBase; changes: (TreePair & Selection)[] }): PinnedBase;
}
