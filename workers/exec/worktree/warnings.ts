import { MAX_UNTRACKED_FILE_MB, untrackedQuery } from '../repository/capture';
import type { Repository } from '../repository/repository';
import { readBlob, type TreeItem } from '../repository/trees';
import { nameSome } from '../wording';

export function warnOfSubmodules(submodules: string[]): string[] {
  if (submodules.length === 0) return [];
  return [`Submodules are empty in the worktree, so checks that need them will fail: ${nameSome(submodules)}.`];
}

export async function warnOfLeftOutWork({ git, prefix }: Repository, leftOut: string[]): Promise<string[]> {
  const untracked = prefix ? await git.list([...untrackedQuery, '--directory', '--no-empty-directory']) : [];
  const outside = untracked.filter((file) => !file.startsWith(prefix) && !prefix.startsWith(file));
  const groups: [string, string[]][] = [
    ['Nested repositories', leftOut.filter((file) => file.endsWith('/'))],
    [`Untracked files over ${MAX_UNTRACKED_FILE_MB} MB`, leftOut.filter((file) => !file.endsWith('/'))],
    ["Untracked files outside the project's folder", outside],
  ];
  return groups.flatMap(([what, paths]) =>
    paths.length > 0 ? `${what} are not in the worktree: ${nameSome(paths)}.` : [],
  );
}

export async function warnOfFilters({ git, isPrivate }: Repository, items: TreeItem[]): Promise<string[]> {
  if (isPrivate) return [];
  const filters = new Set<string>();
  const attributeFiles = items.filter((item) => /(^|\/)\.gitattributes$/.test(item.path));
  for (const id of new Set(attributeFiles.map((item) => item.id))) {
    const attributes = (await readBlob(git, id)).toString();
    for (const [, name = ''] of attributes.matchAll(/^[^#\n]*[ \t]filter=(\S+)/gm)) filters.add(name);
  }
  return [...filters].map((name) =>
    name === 'lfs'
      ? 'Git LFS files are pointers in the worktree, so checks that read them will fail.'
      : `Files with the git filter "${name}" may differ in the worktree: a repository's own filters are not run.`,
  );
}
