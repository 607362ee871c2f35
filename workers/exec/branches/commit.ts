import path from 'node:path';
import type { Selection } from '@shared/domain/changes';
import type { Result } from '@shared/rpc/peer';
import type { ExecScope, TreePair } from '@shared/workers/exec';
import type { CommitFacts, ExecBranchProtocol } from '@shared/workers/exec-branches';
import { refusal } from '../git/checkout';
import { openRepository, pinTrees, type Repository } from '../repository/repository';
import {
  BRANCH_FOLDER,
  branchOf,
  branchRecord,
  branchRef,
  type BranchTip,
  findTip,
  isBranchFolderTaken,
} from '../worktree/branch';
import { registeredNames, worktreeFolder } from '../worktree/remove';
import { acceptedTree } from './accepted';
import { currentBranch, readCommit, type StoredCommit, writeCommit } from './commits';
import { findSkipped, refuseUnfilteredFiles, requireIdentity } from './git-settings';
import { separate, type Separated } from './separate';
import { editsBetween } from './tree-edits';

/** Enough to see a convention, and few enough to follow a recent change of it. */
const SUBJECTS_TO_LEARN_FROM = 20;

interface CommitPlan extends Separated {
  repository: Repository;
  author: string;
  tip: BranchTip | null;
  /** What the branch holds, unless it is still where it began. */
  earlier: StoredCommit | null;
  /** Whether that is this very change, whatever its message. The user may have signed or reworded it. */
  isCommitted: boolean;
}

async function planCommit(scope: ExecScope, request: TreePair & Selection): Promise<CommitPlan> {
  const repository = await openRepository(scope);
  const { git } = repository;
  if (repository.isPrivate) {
    const cause = repository.patchPrefix ? 'is ignored by its git repository' : 'was in no git repository';
    const message = `The task has no branch to commit on, because its folder ${cause}.`;
    throw refusal('noRepository', message, 'Apply the change, or export it as a patch.');
  }
  if (await isBranchFolderTaken(repository)) {
    const message = `Git cannot make the branch ${branchOf(scope)} while you have one named ${BRANCH_FOLDER}.`;
    throw refusal('branchNameTaken', message, 'Rename yours with "git branch -m", or apply the change instead.');
  }
  const author = await requireIdentity(repository);
  const tree = await acceptedTree(scope, repository, request);
  // First, because without its filter a file can also look like uncommitted work, which would be the wrong cause.
  await refuseUnfilteredFiles(repository, [...(await editsBetween(git, request.baseTree, tree)).keys()]);
  const change = await separate(scope, repository, { baseTree: request.baseTree, tree });

  const [tip, record] = await Promise.all([findTip(scope, repository), branchRecord.read(scope)]);
  const earlier = tip && tip.commit !== record?.start ? await readCommit(git, tip.commit) : null;
  const isCommitted = earlier?.tree === change.tree && earlier.parents === (change.parent ?? '');
  if (earlier && !isCommitted && !record?.commits.includes(earlier.id)) {
    const message = `The branch ${branchOf(scope)} has a commit that ForgePilot did not make, and would lose it.`;
    throw refusal('branchMoved', message, 'Rename that branch with "git branch -m", or apply the change instead.');
  }
  return { ...change, repository, author, tip, earlier, isCommitted };
}

export async function inspectCommit(scope: ExecScope, request: TreePair & Selection): Promise<CommitFacts> {
  const { repository, author, parent, baseTree, earlier } = await planCommit(scope, request);
  const { git } = repository;
  const recent = ['log', '-z', `-${SUBJECTS_TO_LEARN_FROM}`, '--no-merges', '--no-notes', '--format=%s'];
  return {
    author,
    branch: branchOf(scope),
    currentBranch: await currentBranch(git),
    leavesOutUncommitted: baseTree !== request.baseTree,
    skipped: await findSkipped(repository),
    earlierMessage: earlier?.message ?? null,
    recentSubjects: parent ? await git.list([...recent, parent, '--']) : [],
  };
}

/** The worktree stays on its base, so that `git status` there stays true and the user can check the branch out. */
async function releaseBranch(scope: ExecScope, repository: Repository, tip: BranchTip): Promise<void> {
  const folder = await worktreeFolder(scope);
  if (path.resolve(tip.checkedOutAt) !== folder) {
    const message = `The branch ${branchOf(scope)} is checked out in ${tip.checkedOutAt}, so it cannot be moved.`;
    throw refusal('branchCheckedOut', message, 'Switch to another branch there, then try again.');
  }
  for (const name of await registeredNames(repository, folder)) {
    await repository.git.run(['update-ref', '--no-deref', `worktrees/${name}/HEAD`, tip.commit]);
  }
}

async function putOnBranch(scope: ExecScope, plan: CommitPlan, message: string): Promise<string> {
  const { repository, tip, tree, parent } = plan;
  if (tip?.checkedOutAt) await releaseBranch(scope, repository, tip);
  const id = await writeCommit(repository.git, { tree, parent, message });
  // Pinned like a tree, so that it outlasts being replaced by a later one.
  await pinTrees(scope, repository, [id]);
  const record = (await branchRecord.read(scope)) ?? { head: parent, start: null, commits: [] };
  await branchRecord.write(scope, { ...record, commits: [...record.commits, id] });
  const move = ['update-ref', '-m', 'commit (ForgePilot)', branchRef(scope), id, tip?.commit ?? ''];
  await repository.git.asUser().run(move);
  return id;
}

export async function commitChange(
  scope: ExecScope,
  request: TreePair & Selection,
  message: string,
): Promise<Result<ExecBranchProtocol, 'commitChange'>> {
  const plan = await planCommit(scope, request);
  const { repository, earlier, isCommitted } = plan;
  const id = isCommitted && earlier?.message === message ? earlier.id : await putOnBranch(scope, plan, message);
  const [subject = ''] = message.split('\n');
  return { id, branch: branchOf(scope), subject, skipped: await findSkipped(repository) };
}
