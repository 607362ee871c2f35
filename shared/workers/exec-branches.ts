import type { Selection } from '../domain/changes';
import type { CommitPreview, PickedCommit, TaskCommit } from '../domain/commit';
import type { ExecScope, TreePair } from './exec';

type AcceptedChange = TreePair & Selection & { scope: ExecScope };

export interface CommitFacts extends Omit<CommitPreview, 'message'> {
  /** Of the commit that the task's branch holds already. */
  earlierMessage: string | null;
  recentSubjects: string[];
}

/** The exec worker's methods for the ways out of a task besides an apply. */
export interface ExecBranchProtocol {
  /** As `writePatch`, for the selected part. */
  writeAcceptedPatch(params: AcceptedChange): string;
  /** Moves no ref, and fails as `commitChange` would. */
  inspectCommit(params: AcceptedChange): CommitFacts;
  /** Safe to repeat: where the branch holds this very commit already, it is returned. */
  commitChange(params: AcceptedChange & { message: string }): Pick<TaskCommit, 'id' | 'branch' | 'subject' | 'skipped'>;
  /** Writes the files through the journal, as `apply` does, then the index, then HEAD. A repeat finishes it. */
  cherryPick(params: { scope: ExecScope; commit: string }): PickedCommit;
}
