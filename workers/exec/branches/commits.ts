import type { Git } from '@shared/node/git';

export interface StoredCommit {
  id: string;
  tree: string;
  /** Separated by spaces; empty for a first commit. */
  parents: string;
  author: { name: string; email: string; date: string };
  message: string;
}

export async function readCommit(git: Git, id: string): Promise<StoredCommit> {
  const format = `--format=${['%T', '%P', '%an', '%ae', '%aI', '%B'].join('%x00')}`;
  const [tree = '', parents = '', name = '', email = '', date = '', message = ''] = (
    await git.text(['log', '-1', '--no-notes', format, id, '--'])
  ).split('\0');
  return { id, tree, parents, author: { name, email, date }, message: message.trimEnd() };
}

/** Stores a commit under the user's name. No ref moves. */
export function writeCommit(
  git: Git,
  {
    tree,
    parent,
    message,
    author,
  }: Pick<StoredCommit, 'tree' | 'message'> & { parent: string | null; author?: StoredCommit['author'] },
): Promise<string> {
  const authorship = author && {
    GIT_AUTHOR_NAME: author.name,
    GIT_AUTHOR_EMAIL: author.email,
    GIT_AUTHOR_DATE: author.date,
  };
  return git
    .asUser()
    .withVariables({ ...authorship })
    .text(['commit-tree', ...(parent ? ['-p', parent] : []), tree], { input: `${message}\n` });
}

/** Null where HEAD is detached. */
export async function currentBranch(git: Git): Promise<string | null> {
  const ref = await git.text(['symbolic-ref', '--quiet', 'HEAD'], { accepts: (exitCode) => exitCode === 1 });
  return ref.replace(/^refs\/heads\//, '') || null;
}
