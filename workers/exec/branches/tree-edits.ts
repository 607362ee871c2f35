import fs from 'node:fs/promises';
import path from 'node:path';
import type { Git } from '@shared/node/git';
import type { ExecScope } from '@shared/workers/exec';
import { withScratchFolder } from '../files/task-folder';
import { ABSENT_MODE, nulTerminated, type TreeItem } from '../repository/trees';

/** What is to be at each path, counted from the top of the tree. Null removes it. */
export type TreeEdits = Map<string, Omit<TreeItem, 'path'> | null>;

/** The edits that make `to` of `from`. */
export async function editsBetween(git: Git, from: string, to: string): Promise<TreeEdits> {
  const flags = ['-r', '-z', '--raw', '--no-renames', '--ignore-submodules=none'];
  const fields = from === to ? [] : await git.list(['diff-tree', ...flags, from, to]);
  const edits: TreeEdits = new Map();
  for (let field = 0; field < fields.length; field += 2) {
    const [, mode = '', , id = ''] = (fields[field] ?? '').split(' ');
    edits.set(fields[field + 1] ?? '', mode === ABSENT_MODE ? null : { mode, id });
  }
  return edits;
}

/** Touches no other entry of the index, so their flags stay. `anyId` shows how long the repository's hashes are. */
export async function editIndex(git: Git, edits: TreeEdits, anyId: string): Promise<void> {
  if (edits.size === 0) return;
  const removal = `0 ${'0'.repeat(anyId.length)}`;
  // Removals come first, because they free the places of files and folders that follow.
  const lines = [...edits]
    .sort(([, one], [, other]) => Number(one !== null) - Number(other !== null))
    .map(([file, item]) => `${item ? `${item.mode} ${item.id}` : removal}\t${file}`);
  await git.run(['update-index', '--verbose', '-z', '--index-info'], { input: nulTerminated(lines) });
}

export function editTree(scope: ExecScope, git: Git, tree: string, edits: TreeEdits): Promise<string> {
  return withScratchFolder(scope, async (scratch) => {
    const staging = git.withVariables({ GIT_INDEX_FILE: path.join(scratch, 'index') });
    await staging.run(['read-tree', tree]);
    await editIndex(staging, edits, tree);
    return staging.text(['write-tree', '--missing-ok']);
  });
}

/** Git makes room without a word where a file takes the place of a folder, or a folder that of a file. */
export async function findDisplaced(git: Git, from: string, edited: string, edits: TreeEdits): Promise<string[]> {
  return [...(await editsBetween(git, from, edited)).keys()].filter((file) => !edits.has(file));
}

export function storeBlob(scope: ExecScope, git: Git, bytes: Buffer): Promise<string> {
  return withScratchFolder(scope, async (scratch) => {
    const file = path.join(scratch, 'blob');
    await fs.writeFile(file, bytes);
    return git.text(['hash-object', '-w', '--no-filters', '--', file]);
  });
}
