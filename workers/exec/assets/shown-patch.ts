import { pathRules } from '@shared/domain/path-rules';
import { noPatterns } from '@shared/domain/shown-paths';
import type { ExecScope, TreePair } from '@shared/workers/exec';
import writeFileAtomic from 'write-file-atomic';
import { artifactPath } from '../files/task-folder';
import { diffTrees, type FileDiff } from '../repository/diff';
import { writePatch } from '../repository/patches';
import { openRepository } from '../repository/repository';

/** A sensitive file is left out whole: a patch with a mask for its lines would write that mask into the file. */
export async function writeShownPatch(
  scope: ExecScope,
  trees: TreePair,
): Promise<{ artifact: string; leftOut: string[] }> {
  const { isSensitive } = pathRules(scope.shown?.paths ?? noPatterns);
  const isSecret = ({ change: { path, from = path } }: FileDiff): boolean => isSensitive(path) || isSensitive(from);
  const diffs = await diffTrees(await openRepository(scope), trees);
  const leftOut = diffs.filter(isSecret).map(({ change }) => change.path);
  if (leftOut.length === 0) return { artifact: await writePatch(scope, trees), leftOut };

  const artifact = `patch-shown-${trees.baseTree}-${trees.tree}.diff`;
  const rest = diffs.flatMap((diff) => (isSecret(diff) ? [] : diff.patch)).join('');
  await writeFileAtomic(await artifactPath(scope, artifact), Buffer.from(rest, 'latin1'), { fsync: false });
  return { artifact, leftOut };
}
