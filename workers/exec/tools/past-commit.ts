// What one commit of the project's history changed, for a model that traces a regression.
import { diffTrees, type FileDiff } from '../repository/diff';
import { findHead, type Repository } from '../repository/repository';

/** An import or a reformatting of everything explains no bug, and its diff could fill the worker's memory. */
const MAX_FILES = 500;

export interface PastChange {
  diffs: FileDiff[];
  notes: string[];
}

/** Only what HEAD descends from: a stash, another branch or another task's work is not the model's to read. */
async function findAncestor(repository: Repository, hash: string, head: string): Promise<string | null> {
  if (!/^[0-9a-f]{4,64}$/i.test(hash)) return null;
  const commit = await resolve(repository, `${hash}^{commit}`);
  const shared = commit && (await repository.git.text(['merge-base', commit, head], { accepts: (code) => code === 1 }));
  return commit && shared === commit ? commit : null;
}

function resolve({ git }: Repository, name: string): Promise<string> {
  return git.text(['rev-parse', '--verify', '--quiet', name], { accepts: (code) => code > 0 });
}

async function namesBetween({ git, prefix }: Repository, ...range: string[]): Promise<string[]> {
  const listing = ['diff-tree', '-r', '-z', '--name-only', '--no-renames', `--relative=${prefix}`];
  const { stdout } = await git.run([...listing, ...range]);
  return stdout.toString().split('\0').filter(Boolean);
}

/** Against its first parent. */
export async function changeOfCommit(repository: Repository, hash: string): Promise<PastChange> {
  const nothing = (note: string): PastChange => ({ diffs: [], notes: [note] });
  const head = await findHead(repository);
  const commit = head && (await findAncestor(repository, hash, head.commit));
  if (!head || !commit) return nothing('The history has no such commit. Give a hash that get_git_log lists.');
  const [baseTree, tree] = await Promise.all([
    resolve(repository, `${commit}^^{tree}`),
    resolve(repository, `${commit}^{tree}`),
  ]);
  if (!baseTree) return nothing('This is the oldest commit here, so there is nothing to compare it with.');
  const { length } = await namesBetween(repository, baseTree, tree);
  if (length > MAX_FILES) return nothing(`This commit changes ${length} files, and at most ${MAX_FILES} are compared.`);
  // Rules go by today's names, and a file may have been moved or removed just because it holds a secret.
  const gone = new Set(await namesBetween(repository, '--diff-filter=D', tree, head.tree));
  const all = await diffTrees(repository, { baseTree, tree });
  const diffs = all.filter(({ change }) => change.operation !== 'delete' && !gone.has(change.path));
  const left = all.length - diffs.length;
  return { diffs, notes: left > 0 ? [`[Changed files that the project no longer has, not shown: ${left}.]`] : [] };
}
