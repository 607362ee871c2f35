import fs from 'node:fs/promises';
import path from 'node:path';
import type { Selection } from '@shared/domain/changes';
import type { ExecScope, TreePair } from '@shared/workers/exec';
import { fitEach } from '../apply/plan';
import { wantedSteps } from '../apply/selection';
import type { Step } from '../apply/step';
import { perform } from '../apply/transaction';
import { withScratchFolder } from '../files/task-folder';
import { copyIndex } from '../repository/capture';
import { diffTrees } from '../repository/diff';
import { describeDiffs } from '../repository/patches';
import { openRepository } from '../repository/repository';
import { readWorktreeRecord, requireWorktree, snapshotIndex, worktreeRecord } from '../worktree/record';
import { captureWorktree } from '../worktree/snapshot';

async function describeSelected(scope: ExecScope, request: TreePair & Selection, paths: string[]): Promise<string> {
  const [wanted, hunks] = [new Set(paths), new Set(request.hunks)];
  const diffs = (await diffTrees(await openRepository(scope), request)).filter(({ change }) => wanted.has(change.path));
  return describeDiffs(
    scope,
    diffs.map((diff) => {
      const { change, hunkBodies } = diff;
      const selected = change.hunks.flatMap(({ id, oldStart }, row) =>
        hunks.has(id) ? `@@ line ${oldStart} @@\n${hunkBodies[row]}` : [],
      );
      // A file with no selected hunk is selected whole.
      return selected.length === 0
        ? diff
        : { ...diff, patch: diff.patch.slice(0, diff.patch.indexOf('\n@@ ') + 1) + selected.join('') };
    }),
  );
}

/** As if a tool had written them, so that those at ignored paths stay in the change. */
export async function writeIntoWorktree(scope: ExecScope, steps: Step[]): Promise<void> {
  const { root, path: top } = requireWorktree(scope);
  const inTree = steps.map(({ to }) => path.relative(top, path.join(root, to)).split(path.sep).join('/'));
  const record = await readWorktreeRecord(scope);
  await worktreeRecord.write(scope, { ...record, written: [...record.written, ...inTree] });
  await perform(root, steps, () => true);
}

/** It needs no journal: the change is pinned in git, and merging it a second time changes nothing. */
export async function mergeIntoWorktree(
  scope: ExecScope,
  request: TreePair & Selection,
): Promise<{ conflicts: string[]; unmerged: string }> {
  const { root } = requireWorktree(scope);
  const { fitted, conflicts } = await fitEach({ ...scope, projectPath: root }, await wantedSteps(scope, request));
  await writeIntoWorktree(scope, fitted);
  return { conflicts, unmerged: conflicts.length > 0 ? await describeSelected(scope, request, conflicts) : '' };
}

export async function resetWorktree(scope: ExecScope, tree: string): Promise<void> {
  const repository = await openRepository(scope);
  await captureWorktree(scope, repository);
  // On a copy of the index, so that a crash leaves no lock behind.
  await withScratchFolder(scope, async (scratch) => {
    const index = path.join(scratch, 'index');
    await copyIndex(snapshotIndex(scope), index);
    await repository.git
      .withWorkTree(requireWorktree(scope).path)
      .withVariables({ GIT_INDEX_FILE: index, GIT_LFS_SKIP_SMUDGE: '1' })
      .run(['read-tree', '--reset', '-u', tree]);
    await fs.rename(index, snapshotIndex(scope));
  });
}
