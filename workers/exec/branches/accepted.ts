import type { Selection } from '@shared/domain/changes';
import type { ExecScope, TreePair } from '@shared/workers/exec';
import { diffTrees, type FileDiff } from '../repository/diff';
import type { Repository } from '../repository/repository';
import { readBlob } from '../repository/trees';
import { editTree, storeBlob, type TreeEdits } from './tree-edits';

/** The bytes of a file once only the chosen hunks of its diff are made. */
export function spliceHunks(before: Buffer, { change, hunkBodies }: FileDiff, chosen: Set<string>): Buffer {
  const lines = before.toString('latin1').split(/(?<=\n)/);
  for (const [row, { id, oldStart, oldLines }] of [...change.hunks.entries()].reverse()) {
    if (!chosen.has(id)) continue;
    // A line keeps the note "\ No newline at end of file" that follows it, and loses its newline with that.
    const body = (hunkBodies[row] ?? '').split(/(?<=\n)(?!\\)/);
    const kept = body.filter((line) => !line.startsWith('-')).map((line) => line.slice(1).replace(/\n\\.*\n$/, ''));
    lines.splice(oldStart - 1, oldLines, kept.join(''));
  }
  return Buffer.from(lines.join(''), 'latin1');
}

/** The base with only the selected part of the change. */
export async function acceptedTree(
  scope: ExecScope,
  repository: Repository,
  request: TreePair & Selection,
): Promise<string> {
  if (!request.files && !request.hunks) return request.tree;
  const { git } = repository;
  const [files, hunks] = [new Set(request.files), new Set(request.hunks)];
  const edits: TreeEdits = new Map();
  for (const diff of await diffTrees(repository, request)) {
    const { change, before, after } = diff;
    const isWhole = files.has(change.path);
    if (!isWhole && !change.hunks.some(({ id }) => hunks.has(id))) continue;
    if (before && !edits.has(before.path)) edits.set(before.path, null);
    if (!after) continue;
    const part = before && !isWhole && spliceHunks(await readBlob(git, before.id), diff, hunks);
    edits.set(after.path, part ? { mode: after.mode, id: await storeBlob(scope, git, part) } : after);
  }
  return editTree(scope, git, request.baseTree, edits);
}
