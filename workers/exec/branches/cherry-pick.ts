import path from 'node:path';
import type { PickedCommit } from '@shared/domain/commit';
import { ForgeError } from '@shared/errors';
import type { ExecScope, TreePair } from '@shared/workers/exec';
import { apply, rollback } from '../apply';
import { writeJournal } from '../apply/journal';
import { recoverJournal } from '../apply/transaction';
import { statOf } from '../files/entry';
import { withScratchFolder } from '../files/task-folder';
import { refusal } from '../git/checkout';
import { copyIndex } from '../repository/capture';
import { emptyTree, findHead, openRepository, type Repository } from '../repository/repository';
import { nulTerminated } from '../repository/trees';
import { nameSome } from '../wording';
import { currentBranch, readCommit, writeCommit } from './commits';
import { requireIdentity } from './git-settings';
import { inProject, replay } from './replay';
import { editIndex, editsBetween } from './tree-edits';

// `git cherry-pick` refuses to work around staged changes, and leaves conflict markers and half-written files behind.
// So the commit, the index and the files are each merged here, and nothing is written until all three fit.

const operationsUnderWay: Record<string, string> = {
  MERGE_HEAD: 'a merge',
  CHERRY_PICK_HEAD: 'a cherry-pick',
  REVERT_HEAD: 'a revert',
  sequencer: 'a cherry-pick or a revert',
  'rebase-merge': 'a rebase',
  'rebase-apply': 'a rebase or a "git am"',
  BISECT_LOG: 'a bisection',
};

async function requireQuiet({ git, gitDir }: Repository): Promise<void> {
  const busy = (message: string, detail: string): ForgeError => refusal('gitBusy', message, detail);
  for (const [file, operation] of Object.entries(operationsUnderWay)) {
    if (!(await statOf(path.join(gitDir, file)))) continue;
    throw busy(`Your repository is in the middle of ${operation}.`, 'Finish or abort it, then try again.');
  }
  const lock = path.join(gitDir, 'index.lock');
  if (await statOf(lock)) {
    throw busy('Another git program is using your index.', `Try again. If none is running, delete ${lock}.`);
  }
  if ((await git.list(['ls-files', '-z', '--unmerged'])).length > 0) {
    throw busy('Your repository has unresolved conflicts.', 'Resolve them and stage the files, then try again.');
  }
}

/** Such a file is absent from the disk, or differs on purpose, and a new index entry would drop its mark. */
async function refuseHiddenFiles(repository: Repository, { baseTree, tree }: TreePair): Promise<void> {
  const { git, prefix } = repository;
  const [edits, entries] = await Promise.all([
    editsBetween(git, baseTree, tree),
    git.list(['ls-files', '-z', '-t', '--', prefix || '.']),
  ]);
  const hidden = entries.filter((entry) => entry.startsWith('S ')).map((entry) => entry.slice('S '.length));
  const paths = inProject(
    repository,
    hidden.filter((file) => edits.has(file)),
  );
  if (paths.length === 0) return;
  const message = `Your checkout leaves out ${nameSome(paths)}, by a sparse checkout or "skip-worktree".`;
  throw new ForgeError('GIT_OPERATION_FAILED', message, {
    detail: "Your branch and files are as they were. Check those files out, reject them, or keep the task's branch.",
    recoverable: true,
    context: { reason: 'sparse', paths },
  });
}

async function mergeOnto(
  scope: ExecScope,
  repository: Repository,
  change: TreePair,
  onto: { tree: string; name: string },
): Promise<TreePair> {
  const { tree, conflicts } = await replay(scope, repository, change, onto.tree);
  if (conflicts.length === 0) return { baseTree: onto.tree, tree };
  const paths = inProject(repository, conflicts);
  throw new ForgeError('PATCH_CONFLICT', `The commit conflicts with ${onto.name} in ${nameSome(paths)}.`, {
    detail: "Your branch and files are as they were. Update the task, reject those files, or keep the task's branch.",
    recoverable: true,
    context: { paths },
  });
}

/** What the index holds, and what it must hold so that exactly the same work is staged once HEAD has moved. */
async function planStaging(scope: ExecScope, repository: Repository, change: TreePair): Promise<TreePair> {
  const tree = await withScratchFolder(scope, async (scratch) => {
    const index = path.join(scratch, 'index');
    await copyIndex(path.join(repository.gitDir, 'index'), index);
    return repository.git.withVariables({ GIT_INDEX_FILE: index }).text(['write-tree', '--missing-ok']);
  });
  return mergeOnto(scope, repository, change, { tree, name: 'your staged changes' });
}

async function stage({ git, prefix }: Repository, from: string, to: string): Promise<void> {
  const [edits, entries] = await Promise.all([
    editsBetween(git, from, to),
    git.list(['ls-files', '-z', '-v', '--', prefix || '.']),
  ]);
  await editIndex(git, edits, to);
  // A new entry lacks the mark, and `git commit --all` would then take the local edits that it hid.
  const assumed = entries.filter((entry) => entry.startsWith('h ')).map((entry) => entry.slice('h '.length));
  const input = nulTerminated(assumed.filter((file) => edits.get(file)));
  if (input) await git.run(['update-index', '--assume-unchanged', '-z', '--stdin'], { input });
}

/** Moves the index and HEAD, or neither. Each step is one git process, which takes git's own lock for it. */
async function advance(
  scope: ExecScope,
  repository: Repository,
  change: TreePair,
  move: { from: string | null; to: PickedCommit },
): Promise<void> {
  const { git } = repository;
  // Afresh, because the user may have staged more while the files were written.
  const staging = await planStaging(scope, repository, change);
  await stage(repository, staging.baseTree, staging.tree);
  try {
    const ref = move.to.branch === null ? 'HEAD' : `refs/heads/${move.to.branch}`;
    // Naming the old commit makes git refuse if the user has committed meanwhile.
    await git.asUser().run(['update-ref', '-m', 'cherry-pick (ForgePilot)', ref, move.to.id, move.from ?? '']);
  } catch (error) {
    await stage(repository, staging.tree, staging.baseTree);
    throw error;
  }
  // The new entries have no timestamps. If this fails, the user's next `git status` adds them.
  await git.run(['update-index', '-q', '--ignore-submodules', '--refresh'], { accepts: () => true });
}

export async function cherryPick(scope: ExecScope, commitId: string): Promise<PickedCommit> {
  const repository = await openRepository(scope);
  const { git } = repository;
  await requireQuiet(repository);
  await requireIdentity(repository);
  const [journal, commit, head, branch, nothing] = await Promise.all([
    recoverJournal(scope),
    readCommit(git, commitId),
    findHead(repository),
    currentBranch(git),
    emptyTree(repository),
  ]);
  const hasFiles = journal.state === 'applied';
  const baseTree = commit.parents ? (await readCommit(git, commit.parents)).tree : nothing;
  const onto = { tree: head?.tree ?? nothing, name: branch === null ? 'HEAD' : `the branch ${branch}` };
  const change = await mergeOnto(scope, repository, { baseTree, tree: commit.tree }, onto);
  if (head?.tree === change.tree) {
    if (hasFiles) return { id: head.commit, branch };
    throw new ForgeError('INVALID_TASK_STATE', `There is nothing to cherry-pick: ${onto.name} has this change.`, {
      detail: "Keep the task's branch, or discard the task.",
    });
  }
  await refuseHiddenFiles(repository, change);
  await planStaging(scope, repository, change);

  const parent = head?.commit ?? null;
  const follows = commit.parents === (parent ?? '');
  const picked = { id: follows ? commit.id : await writeCommit(git, { ...commit, tree: change.tree, parent }), branch };
  // The files go first: if a crash follows, they are an ordinary apply, and no commit seems undone in them.
  if (!hasFiles) await apply(scope, change);
  try {
    await advance(scope, repository, change, { from: parent, to: picked });
  } catch (error) {
    if (!hasFiles) await rollback(scope).then(() => writeJournal(scope, journal));
    throw error;
  }
  return picked;
}
