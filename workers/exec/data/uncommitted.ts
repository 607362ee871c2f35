import { Git } from '@shared/node/git';

/** Whatever keeps git from answering counts as uncommitted. */
export async function findUncommitted(root: string, env: Record<string, string>, paths: string[]): Promise<string[]> {
  try {
    const git = await Git.in(root, env).withoutRepositoryFilters();
    const prefix = await git.text(['rev-parse', '--show-prefix']);
    const options = ['--porcelain', '-z', '--no-renames', '--ignored=matching', '--untracked-files=normal'];
    const entries = await git.list(['status', ...options, '--ignore-submodules=all', '--', '.']);
    // Each is two letters, a space and a path from the repository's top. A folder stands for all that is in it.
    const changed = entries.map((entry) => entry.slice(3));
    // Status does not look at a file marked assume-unchanged (a small letter here) or skip-worktree (S).
    const tagged = await git.list(['ls-files', '-v', '-z', '--full-name', '--', '.']);
    const unwatched = tagged.filter((entry) => /^[a-zS] /.test(entry)).map((entry) => entry.slice(2));
    const [files, folders] = [new Set([...changed, ...unwatched]), changed.filter((entry) => entry.endsWith('/'))];
    return paths.filter((file) => files.has(prefix + file) || folders.some((top) => (prefix + file).startsWith(top)));
  } catch {
    return paths;
  }
}
