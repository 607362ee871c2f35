// Deleting a branch or a tag, and bringing back or letting go of what was kept.
import type { KeptWork } from '@shared/domain/git-actions';
import { ForgeError } from '@shared/errors';
import { foldersAbove } from '../../files/entry';
import type { Repository } from '../../repository/repository';
import { listTree } from '../../repository/trees';
import { findRef, refusal } from '../checkout';
import { listKept, withEmptyIndex } from '../kept';
import { queryRefs } from '../refs';
import { findOverwritten, readTracked } from './disk';
import { type ActionOf, commitList, fileList, losing, type Plan, type Situation } from './plan';

const onAnyName = ['--not', '--branches', '--tags', '--remotes'];

async function requireRef(
  repository: Repository,
  what: 'branch' | 'tag',
  name: string,
): Promise<{ ref: string; id: string }> {
  const ref = `refs/${what === 'tag' ? 'tags' : 'heads'}/${name}`;
  const id = await findRef(repository, ref);
  if (id) return { ref, id };
  throw new ForgeError('INVALID_INPUT', `There is no ${what} named "${name}".`);
}

export async function planDeleteBranch({ repository }: Situation, { name }: ActionOf<'deleteBranch'>): Promise<Plan> {
  const { ref, id } = await requireRef(repository, 'branch', name);
  const [[worktree] = []] = await queryRefs(repository, ['worktreepath'], [ref]);
  if (worktree)
    throw refusal(
      'branchCheckedOut',
      `${name} is checked out in ${worktree}.`,
      'Switch to another branch there first.',
    );
  const { commits, names } = await losing(repository, [
    id,
    '--not',
    `--exclude=${name}`,
    '--branches',
    '--tags',
    '--remotes',
  ]);
  const run = (): Promise<unknown> => repository.git.run(['branch', '--quiet', '-D', '--', name]);
  return { name, commits, names, keeps: { refs: [{ kind: 'branch', name, id }] }, run };
}

export async function planDeleteTag({ repository }: Situation, { name }: ActionOf<'deleteTag'>): Promise<Plan> {
  const { ref, id } = await requireRef(repository, 'tag', name);
  const { commits, names } = await losing(repository, [
    id,
    '--not',
    '--branches',
    `--exclude=${name}`,
    '--tags',
    '--remotes',
  ]);
  const run = (): Promise<unknown> => repository.git.run(['update-ref', '-d', ref, id]);
  return { name, commits, names, keeps: { refs: [{ kind: 'tag', name, id }] }, run };
}

async function requireKept(repository: Repository, id: string): Promise<KeptWork> {
  const kept = (await listKept(repository)).find((one) => one.id === id || one.ref === id);
  if (kept) return kept;
  throw new ForgeError('INVALID_INPUT', `Nothing is kept as "${id}".`, {
    detail: '"forgepilot git kept" lists what is.',
  });
}

const holdsFiles = ({ kind }: KeptWork): boolean => kind === 'files' || kind === 'staged';

async function filesOf({ git }: Repository, { commit }: KeptWork): Promise<string[]> {
  return (await listTree(git, ['-r', '--full-tree', commit])).map(({ path }) => path);
}

/** Under its own name where that is free. No branch is ever moved for it. */
async function planRestoreName(repository: Repository, kept: KeptWork): Promise<Plan> {
  const folder = kept.kind === 'tag' ? 'refs/tags/' : 'refs/heads/';
  const base =
    kept.kind === 'remote' ? `${kept.name.replace('/', '-')}-restored` : kept.name.replace(/^HEAD$/, 'restored');
  let name = base;
  for (let attempt = 1; await findRef(repository, folder + name); attempt++)
    name = `${base}-restored${attempt > 1 ? `-${attempt}` : ''}`;
  return {
    name,
    commits: [await commitList(repository, 'gained', [kept.commit, ...onAnyName])],
    run: () => repository.git.run(['update-ref', folder + name, kept.ref, '']),
  };
}

export async function planRestore(situation: Situation, { id }: ActionOf<'restore'>): Promise<Plan> {
  const { repository } = situation;
  const kept = await requireKept(repository, id);
  if (!holdsFiles(kept)) return planRestoreName(repository, kept);
  const [paths, tracked, changes] = await Promise.all([
    filesOf(repository, kept),
    readTracked(repository),
    repository.git.list(['ls-files', '-z', '--modified']),
  ]);
  // A tracked file can also stand where a folder is needed, or lie in a folder where a file is.
  const [written, folders] = [new Set(paths), new Set(paths.flatMap(foldersAbove))];
  const meets = (file: string): boolean =>
    folders.has(file) || [file, ...foldersAbove(file)].some((step) => written.has(step));
  const { files, stamps } = await findOverwritten(
    situation,
    tracked,
    [...changes, ...tracked.unwatched].filter(meets),
    paths,
  );
  return {
    names: [fileList(repository, 'restored', paths), fileList(repository, 'overwritten', files)],
    state: stamps,
    keeps: { files },
    run: () =>
      withEmptyIndex(repository, kept.kind, async (git) => {
        await git.run(['read-tree', kept.commit]);
        await git.run(['checkout-index', '--all', '--force']);
      }),
  };
}

export async function planForget({ repository }: Situation, { id }: ActionOf<'forget'>): Promise<Plan> {
  const kept = await requireKept(repository, id);
  const { commits, names } = holdsFiles(kept)
    ? { commits: [], names: [fileList(repository, 'deleted', await filesOf(repository, kept))] }
    : await losing(repository, [kept.commit, ...onAnyName]);
  return { name: kept.name, commits, names, run: () => repository.git.run(['update-ref', '-d', kept.ref]) };
}
