import path from 'node:path';
import type { Git } from '@shared/node/git';

export const ABSENT_MODE = '000000';
export const FOLDER_MODE = '040000';
export const LINK_MODE = '120000';
export const SUBMODULE_MODE = '160000';

export interface TreeItem {
  /** From the top of the tree. */
  path: string;
  mode: string;
  id: string;
}

export function nulTerminated(fields: string[]): string {
  return fields.map((field) => `${field}\0`).join('');
}

/** `args` are `ls-tree`'s, from its options to its paths. `only` tests its raw lines, which on a large tree saves time. */
export async function listTree(git: Git, args: string[], only?: RegExp): Promise<TreeItem[]> {
  const lines = await git.list(['ls-tree', '-z', ...args]);
  return (only ? lines.filter((line) => only.test(line)) : lines).map((line) => {
    const tab = line.indexOf('\t');
    const [mode = '', , id = ''] = line.slice(0, tab).split(' ');
    return { path: line.slice(tab + 1), mode, id };
  });
}

export async function findInTree(git: Git, tree: string, file: string): Promise<TreeItem | undefined> {
  return (await listTree(git, [tree, '--', file])).find((item) => item.path === file);
}

export async function readBlob(git: Git, id: string): Promise<Buffer> {
  return (await git.run(['cat-file', 'blob', id])).stdout;
}

/** Writes the items under `folder` as a checkout would: with their modes, and the line ends that attributes ask for. */
export async function checkOutItems(git: Git, items: TreeItem[], folder: string): Promise<void> {
  if (items.length === 0) return;
  const staging = git.withVariables({ GIT_INDEX_FILE: `${folder}.index` });
  const input = nulTerminated(items.map(({ mode, id, path }) => `${mode} ${id}\t${path}`));
  await staging.run(['update-index', '--verbose', '-z', '--index-info'], { input });
  await staging.run(['checkout-index', '--all', `--prefix=${folder}${path.sep}`]);
}
