// The actions that take uncommitted work.
import fs from 'node:fs/promises';
import path from 'node:path';
import { foldersAbove, removeEmptyFolders, unlessMissing } from '../../files/entry';
import { nulTerminated, SUBMODULE_MODE, type TreeItem } from '../../repository/trees';
import { nameSome } from '../../wording';
import { fromProject, refusal, requireCommit, requireIdle } from '../checkout';
import { chooseEntries, scanStatus, type StatusEntry } from '../status';
import { runAsUser } from '../user-git';
import { addedBy, findOverwritten, readTracked, sortUntracked, stampFiles } from './disk';
import { type ActionOf, fileList, losing, type Plan, type Situation } from './plan';

const isFile = ({ inIndex, inHead }: StatusEntry): boolean => ![inIndex?.mode, inHead?.mode].includes(SUBMODULE_MODE);

/** A staged version that differs from the file too exists nowhere else. */
function onlyStaged(entries: StatusEntry[]): TreeItem[] {
  return entries.flatMap(({ staged, unstaged, inIndex }) => (staged && unstaged && inIndex ? inIndex : []));
}

/** What it takes to make the whole checkout that of a commit. */
async function planOverwriting(
  situation: Situation,
  target: string,
): Promise<Required<Pick<Plan, 'names' | 'state' | 'keeps'>>> {
  const { repository } = situation;
  const [scan, tracked, added] = await Promise.all([
    scanStatus(repository, '', 'no'),
    readTracked(repository),
    addedBy(repository, target),
  ]);
  const entries = scan.entries.filter(isFile);
  const changed = [...entries.map((entry) => entry.path), ...tracked.unwatched];
  const { named, files, stamps } = await findOverwritten(situation, tracked, changed, added);
  return {
    names: [fileList(repository, 'overwritten', named)],
    state: [target, entries, stamps],
    keeps: { files, staged: onlyStaged(entries) },
  };
}

export async function planReset(situation: Situation, { target }: ActionOf<'reset'>): Promise<Plan> {
  const { scope, repository, head } = situation;
  requireIdle(head);
  const commit = await requireCommit(repository, target);
  const tip = head.commit ?? commit;
  const [files, lost] = await Promise.all([
    planOverwriting(situation, commit),
    losing(repository, [tip, `^${commit}`]),
  ]);
  const name = head.branch ?? 'HEAD';
  return {
    name,
    target,
    commits: lost.commits,
    names: [...files.names, ...lost.names],
    state: files.state,
    keeps: { ...files.keeps, refs: lost.any ? [{ kind: 'branch', name, id: tip }] : [] },
    run: () => runAsUser(scope, repository, ['reset', '--quiet', '--hard', commit, '--']),
  };
}

export async function planAbort(situation: Situation): Promise<Plan> {
  const { scope, repository, head } = situation;
  const { operation } = head;
  if (!operation || operation === 'bisect') throw refusal('nothingToDo', 'No rebase or merge is under way.');
  const marks = ['rebase-merge/orig-head', 'rebase-apply/orig-head', 'sequencer/head'];
  const starts = await Promise.all(
    marks.map((mark) => unlessMissing(fs.readFile(path.join(repository.gitDir, mark), 'utf8'))),
  );
  const start = await requireCommit(
    repository,
    starts.find(Boolean)?.trim() ?? (operation === 'am' ? 'ORIG_HEAD' : 'HEAD'),
  );
  const tip = head.commit ?? start;
  const madeSoFar = [tip, '--not', start, ...(operation === 'rebase' ? ['--branches', '--tags', '--remotes'] : [])];
  const [files, lost] = await Promise.all([planOverwriting(situation, start), losing(repository, madeSoFar)]);
  return {
    ...files,
    name: head.branch ?? 'HEAD',
    target: operation,
    commits: lost.commits,
    keeps: { ...files.keeps, refs: lost.any ? [{ kind: 'branch', name: 'HEAD', id: tip }] : [] },
    run: () => runAsUser(scope, repository, [operation, '--abort']),
  };
}

export async function planDiscard(situation: Situation, { paths }: ActionOf<'discard'>): Promise<Plan> {
  const { repository } = situation;
  const [scan, tracked] = await Promise.all([scanStatus(repository, repository.prefix, 'no'), readTracked(repository)]);
  const changed = scan.entries.filter(
    (entry) => isFile(entry) && (entry.unstaged === 'modified' || entry.unstaged === 'deleted'),
  );
  const entries = chooseEntries(repository, changed, paths, 'unstaged change');
  if (entries.length === 0) throw refusal('nothingToDo', 'There is no unstaged change.');
  const chosen = entries.map((entry) => entry.path);
  const { named, files, stamps } = await findOverwritten(situation, tracked, chosen, []);
  return {
    names: [fileList(repository, 'overwritten', named)],
    state: [entries, stamps],
    keeps: { files },
    run: () =>
      repository.git.run(['checkout-index', '--force', '--index', '-z', '--stdin'], { input: nulTerminated(chosen) }),
  };
}

/** It deletes the very files that it named and kept, where `git clean` would look for itself again. */
export async function planClean(situation: Situation, { paths }: ActionOf<'clean'>): Promise<Plan> {
  const { repository } = situation;
  const { top, prefix } = repository;
  const untracked = (await scanStatus(repository, prefix)).entries.filter(({ unstaged }) => unstaged === 'untracked');
  const chosen = chooseEntries(repository, untracked, paths, 'untracked file').map((entry) => entry.path);
  const { keepable, spared } = await sortUntracked(situation, chosen);
  if (chosen.length === 0) throw refusal('nothingToDo', 'There is no untracked file.');
  if (keepable.length === 0) {
    const names = nameSome(spared.map((file) => fromProject(repository, file)));
    throw refusal(
      'nothingToDo',
      `ForgePilot keeps no copy of ${names}, and so deletes nothing.`,
      'Delete sensitive files, large files and other repositories yourself.',
    );
  }
  const { files, stamps } = await stampFiles(repository, keepable);
  return {
    names: [fileList(repository, 'deleted', files), fileList(repository, 'spared', spared)],
    state: stamps,
    keeps: { files },
    async run() {
      for (const file of files) await fs.rm(path.join(top, file), { force: true });
      await removeEmptyFolders(
        top,
        files.flatMap(foldersAbove).filter((folder) => folder.startsWith(prefix)),
      );
    },
  };
}
