import type { GitOutcome } from '@shared/domain/git-actions';
import { hasCode } from '@shared/errors';
import type { GitWriteScope } from '@shared/workers/exec-git';
import { requireIdentity } from '../../branches/git-settings';
import type { Repository } from '../../repository/repository';
import { nameSome } from '../../wording';
import { fromProject, openForWriting, readHead, refusal, requireCommit, requireIdle } from '../checkout';
import { refuseConflicts } from '../commit';
import { scanStatus } from '../status';
import { runAsUser } from '../user-git';
import { addedBy, findInTheWay, readTracked, refuseInTheWay } from './disk';
import { type ActionOf, commitList, filesIn, isAncestor, type Plan, type Situation } from './plan';

/** Stopping at a conflict is an outcome, although git ends with an error. */
async function runToConflict(scope: GitWriteScope, repository: Repository, args: string[]): Promise<void> {
  try {
    await runAsUser(scope, repository, args);
  } catch (error) {
    if (!hasCode(error, 'GIT_OPERATION_FAILED')) throw error;
    if ((await repository.git.list(['ls-files', '-z', '--unmerged'])).length === 0) throw error;
  }
}

export async function planRebase(
  { scope, repository, head }: Situation,
  { target }: ActionOf<'rebase'>,
): Promise<Plan> {
  requireIdle(head);
  const { branch, commit: tip } = head;
  if (!branch || !tip) throw refusal('noBranch', 'Only a branch with a commit can be rebased.', 'Switch to one first.');
  const onto = await requireCommit(repository, target);
  if (await isAncestor(repository, onto, tip))
    throw refusal('nothingToDo', `${branch} has every commit of ${target} already.`);
  const own = [tip, `^${onto}`];
  const [{ entries }, tracked, added, passing, rewritten, gained, unpushed] = await Promise.all([
    scanStatus(repository, '', 'no'),
    readTracked(repository),
    addedBy(repository, onto),
    // A file that one commit adds and a later one removes is written on the way.
    filesIn(repository, own, ['--diff-filter=AD']),
    commitList(repository, 'rewritten', own),
    commitList(repository, 'gained', [onto, `^${tip}`]),
    repository.git.text(['rev-list', ...own, '--not', '--remotes', '--']),
  ]);
  if (entries.length > 0) {
    const names = nameSome(entries.map(({ path }) => fromProject(repository, path)));
    throw refusal('uncommitted', `There are uncommitted changes in ${names}.`, 'Commit or discard them first.');
  }
  refuseInTheWay(
    repository,
    await findInTheWay(repository, tracked, [...added, ...passing.filter((file) => !tracked.has(file))]),
  );
  if (rewritten.total > 0) await requireIdentity(repository);
  const local = new Set(unpushed.split('\n').filter(Boolean));
  const published = {
    kind: 'published' as const,
    total: rewritten.total - local.size,
    commits: rewritten.commits.filter(({ id }) => !local.has(id)),
  };
  return {
    name: branch,
    target,
    commits: [rewritten, published, gained],
    state: onto,
    keeps: { refs: rewritten.total > 0 ? [{ kind: 'branch', name: branch, id: tip }] : [] },
    run: () =>
      runToConflict(scope, repository, [
        'rebase',
        '--merge',
        '--no-autostash',
        '--no-autosquash',
        '--no-fork-point',
        onto,
      ]),
  };
}

export async function isStopped(repository: Repository): Promise<boolean> {
  const { operation } = await readHead(repository);
  return operation !== null && operation !== 'bisect';
}

export async function continueOperation(scope: GitWriteScope): Promise<GitOutcome> {
  const repository = await openForWriting(scope);
  const { operation } = await readHead(repository);
  if (!operation || operation === 'bisect') throw refusal('nothingToDo', 'No rebase or merge is under way.');
  refuseConflicts(repository, (await scanStatus(repository, '', 'no')).entries);
  await runToConflict(scope, repository, [operation, '--continue']);
  return { kept: [], stopped: await isStopped(repository) };
}
