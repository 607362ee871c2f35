import fs from 'node:fs/promises';
import path from 'node:path';
import { ForgeError } from '@shared/errors';
import type { ExecScope, Snapshot, TreePair } from '@shared/workers/exec';
import type { ReviewTarget } from '@shared/workers/exec-modes';
import { taskRecord, withScratchFolder } from '../files/task-folder';
import { diffTrees } from '../repository/diff';
import { emptyTree, openRepository, pinTrees, type Repository } from '../repository/repository';
import { findInTree, FOLDER_MODE, readBlob, SUBMODULE_MODE } from '../repository/trees';
import { refusal } from '../tools/workspace';
import { treesOfPatch } from './patch-trees';
import { treesOfPath } from './path-trees';

const reviewedRecord = taskRecord<TreePair & { isDetached: boolean }>('reviewed.json');

async function commitOf({ git }: Repository, name: string): Promise<string> {
  const query = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name || 'HEAD'}^{commit}`];
  const commit = name.includes('\0') ? '' : await git.text(query, { accepts: (exitCode) => exitCode > 0 });
  if (/^[0-9a-f]+$/.test(commit)) return commit;
  throw refusal(
    `This repository has no commit "${name || 'HEAD'}".`,
    'Name a commit, a branch or a tag, or a range such as main...HEAD. Nothing is fetched.',
  );
}

/** One commit is compared with its first parent. A range means what it does to `git diff`. */
async function treesOfRevision(repository: Repository, revision: string): Promise<TreePair> {
  const { git, isPrivate } = repository;
  if (isPrivate) throw refusal('Git does not track this project, so it has no commits.', 'Review a patch instead.');
  const treeOf = (commit: string): Promise<string> => git.text(['rev-parse', `${commit}^{tree}`]);
  const [, from = '', dots, to = revision] = /^(.*?)(\.\.\.?)(.*)$/.exec(revision) ?? [];
  const commit = await commitOf(repository, to);
  const tree = await treeOf(commit);
  if (dots === '..') return { baseTree: await treeOf(await commitOf(repository, from)), tree };
  if (dots) {
    const shared = await git.text(['merge-base', await commitOf(repository, from), commit], {
      accepts: (exitCode) => exitCode === 1,
    });
    if (!shared) throw refusal(`The two ends of "${revision}" share no commit.`, 'Use two dots to compare them.');
    return { baseTree: await treeOf(shared), tree };
  }
  // From the commit itself, because a shallow clone would pass its oldest commit off as the first.
  const [header = ''] = (await git.text(['cat-file', 'commit', commit])).split('\n\n', 1);
  const parent = /^parent (\w+)$/m.exec(header)?.[1];
  return { baseTree: parent ? await treeOf(await commitOf(repository, parent)) : await emptyTree(repository), tree };
}

export async function prepareReview(scope: ExecScope, target: ReviewTarget): Promise<{ isDetached: boolean }> {
  const repository = await openRepository(scope);
  const reviewed =
    'revision' in target
      ? { ...(await treesOfRevision(repository, target.revision.trim())), isDetached: false }
      : 'path' in target
        ? { ...(await treesOfPath(scope, repository, target.path)), isDetached: false }
        : await treesOfPatch(scope, repository, Buffer.from(target.patch.content, 'base64'));
  await pinTrees(scope, repository, [reviewed.baseTree, reviewed.tree]);
  await reviewedRecord.write(scope, reviewed);
  return { isDetached: reviewed.isDetached };
}

/** Null unless the task reviews a revision or a patch. */
export async function reviewedTrees(scope: ExecScope): Promise<(TreePair & { isDetached: boolean }) | null> {
  return scope.worktree ? null : reviewedRecord.read(scope);
}

export async function reviewedChange(scope: ExecScope): Promise<Snapshot> {
  const reviewed = await reviewedTrees(scope);
  if (!reviewed)
    throw new ForgeError('IO_ERROR', 'The record of what this task reviews is gone.', {
      detail: 'Start a new review.',
    });
  const { baseTree, tree } = reviewed;
  const diffs = await diffTrees(await openRepository(scope), reviewed);
  return { baseTree, tree, changes: diffs.map(({ change }) => change) };
}

/** Null where the tree has no such file. */
export async function readFromTree({ git, prefix }: Repository, tree: string, file: string): Promise<Buffer | null> {
  const item = await findInTree(git, tree, prefix + file);
  return !item || item.mode === FOLDER_MODE || item.mode === SUBMODULE_MODE ? null : readBlob(git, item.id);
}

export async function withCopyFromTree<Value>(
  scope: ExecScope,
  tree: string,
  file: string,
  use: (copy: string, size: number) => Promise<Value>,
): Promise<Value> {
  const bytes = await readFromTree(await openRepository(scope), tree, file);
  if (!bytes) throw refusal(`The reviewed change leaves no file "${file}".`, 'get_git_status lists what it changes.');
  return withScratchFolder(scope, async (scratch) => {
    const copy = path.join(scratch, 'file');
    await fs.writeFile(copy, bytes);
    return use(copy, bytes.length);
  });
}
