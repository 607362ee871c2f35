import type { Handlers } from '@shared/rpc/peer';
import type { ExecScope } from '@shared/workers/exec';
import type { ExecReviewProtocol } from '@shared/workers/exec-review';
import { apply, reapply, recover, rollback } from '../apply';
import { describeConflict, previewRollback } from '../apply/previews';
import { settleWrites } from '../in-place/own-writes';
import { findHead, openRepository } from '../repository/repository';
import { inTurn } from '../turns';
import { changedScripts } from './package-scripts';
import { mergeIntoWorktree, resetWorktree } from './worktree';

async function countUncommitted(scope: ExecScope): Promise<number> {
  const repository = await openRepository(scope);
  if (!(await findHead(repository))) return 0;
  const flags = ['--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=all'];
  return (await repository.git.list(['status', ...flags, '--', repository.prefix || '.'])).length;
}

/** A task that works in place may have been killed with its last write not yet in the journal. */
function withWholeJournal<Value>(scope: ExecScope, work: () => Promise<Value>): Promise<Value> {
  return inTurn(scope, () => settleWrites(scope).then(work));
}

export const reviewHandlers: Handlers<ExecReviewProtocol> = {
  apply: ({ scope, ...request }) =>
    withWholeJournal(scope, async () =>
      scope.worktree?.inPlace ? (await recover(scope)).paths : apply(scope, request),
    ),
  rollback: ({ scope }) => withWholeJournal(scope, () => rollback(scope)),
  reapply: ({ scope }) => inTurn(scope, () => reapply(scope)),
  recover: ({ scope }) => inTurn(scope, () => recover(scope)),
  previewRollback: ({ scope }) => withWholeJournal(scope, () => previewRollback(scope)),
  describeConflict,
  changedScripts,
  countUncommitted: ({ scope }) => countUncommitted(scope),
  mergeIntoWorktree: ({ scope, ...request }) => inTurn(scope, () => mergeIntoWorktree(scope, request)),
  resetWorktree: ({ scope, tree }) => inTurn(scope, () => resetWorktree(scope, tree)).then(() => null),
};
