import type { Change, ConflictSides, Resolution, RollbackPreview, Selection } from '../domain/changes';
import type { ChangedScript } from '../domain/task';
import type { ExecProtocol, Scoped, TreePair } from './exec';
import type { ExecBranchProtocol } from './exec-branches';
import type { ExecChecksProtocol } from './exec-checks';
import type { ExecModesProtocol } from './exec-modes';
import type { ExecHooksProtocol } from './exec-hooks';
import type { ExecHomeProtocol } from './exec-home';
import type { ExecComposerProtocol } from './exec-composer';
import type { ExecAssetsProtocol } from './exec-assets';
import type { ExecFilesProtocol } from './exec-files';
import type { ExecTerminalsProtocol } from './exec-terminals';
import type { ExecGitProtocol } from './exec-git';
import type { ExecDataProtocol } from './exec-data';
import type { ExecMcpProtocol } from './exec-mcp';
import type { ExecSkillsProtocol } from './exec-skills';
import type { ExecWebProtocol } from './exec-web';
import type { ExecPluginsProtocol } from './exec-plugins';
import type { ExecGroupsProtocol } from './exec-groups';
import type { ExecContextProtocol } from './exec-context';
import type { ExecEvaluationProtocol } from './exec-evaluation';
import type { ExecLandingProtocol } from './exec-landing';

/** The exec worker's methods for reviewing, applying and taking back a change. */
export interface ExecReviewProtocol {
  /** Three-way, journalled, all or nothing. Returns the paths written. */
  apply(params: Scoped<TreePair & Selection & { resolutions?: Resolution[] }>): string[];
  /** Reverts what `apply` wrote, in the same manner. Returns the paths written. */
  rollback(params: Scoped): string[];
  /** Reverts what `rollback` wrote. */
  reapply(params: Scoped): string[];
  /** Undoes a half-written apply or rollback, and tells which of them last went through, with its paths. */
  recover(params: Scoped): { state: 'untouched' | 'applied' | 'rolledBack'; paths: string[] };
  previewRollback(params: Scoped): RollbackPreview;
  describeConflict(params: Scoped<TreePair & Selection & { change: Pick<Change, 'path' | 'from'> }>): ConflictSides;

  /** Of the given `package.json` files, the scripts that are new or differ. */
  changedScripts(params: Scoped<TreePair & { paths: string[] }>): ChangedScript[];
  /** How many of the user's files differ from the last commit; 0 where there is none. */
  countUncommitted(params: Scoped): number;
  /** Merges a change into the worktree, as `apply` would into the user's files. Files that conflict are left out, and
   * `unmerged` is their selected part as a model may see it. */
  mergeIntoWorktree(params: Scoped<TreePair & Selection>): { conflicts: string[]; unmerged: string };
  /** Makes the worktree's files those of one of the task's trees. The last snapshot must be current. */
  resetWorktree(params: Scoped<{ tree: string }>): null;
}

export type WholeExecProtocol = ExecProtocol &
  ExecReviewProtocol &
  ExecBranchProtocol &
  ExecLandingProtocol &
  ExecContextProtocol &
  ExecEvaluationProtocol &
  ExecGroupsProtocol &
  ExecModesProtocol &
  ExecMcpProtocol &
  ExecSkillsProtocol &
  ExecWebProtocol &
  ExecPluginsProtocol &
  ExecDataProtocol &
  ExecGitProtocol &
  ExecTerminalsProtocol &
  ExecFilesProtocol &
  ExecAssetsProtocol &
  ExecComposerProtocol &
  ExecHooksProtocol &
  ExecHomeProtocol &
  ExecChecksProtocol;
