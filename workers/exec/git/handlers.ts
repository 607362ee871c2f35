import type { GitRef, GitWorktree } from '@shared/domain/git';
import type { KeptWork } from '@shared/domain/git-actions';
import type { Handlers } from '@shared/rpc/peer';
import type { ExecGitProtocol } from '@shared/workers/exec-git';
import { createBranch, initRepository, switchBranch } from './branches';
import { describeHead, openCheckout } from './checkout';
import { commit, gatherStagedFacts } from './commit';
import { readDiff, readDiffPage } from './file-diff';
import { performAction, previewAction } from './guarded';
import { continueOperation } from './guarded/rebase';
import { asJob, findJob } from './jobs';
import { listKept } from './kept';
import { readLog } from './log';
import { PagedLists } from './pages';
import { listRefs, listWorktrees } from './refs';
import { fetchRemote, findRemote, listRemotes } from './remotes';
import { showCommit } from './show';
import { stage, unstage } from './staging';
import { readStatus } from './status';

const refs = new PagedLists<GitRef>();
const kept = new PagedLists<KeptWork>();
/** The broker adds a task's title to each. */
const worktrees = new PagedLists<GitWorktree>(16 * 1024);

export const gitHandlers: Handlers<ExecGitProtocol> = {
  gitHead: ({ scope }) => describeHead(scope),
  gitStatus: ({ scope, ...paging }) => readStatus(scope, paging),
  gitLog: ({ scope, ...query }) => readLog(scope, query),
  gitShow: ({ scope, commit: revision, cursor }) => showCommit(scope, revision, cursor),
  gitDiff: ({ scope, ...query }) => readDiff(scope, query),
  gitDiffPage: ({ scope, cursor }) => readDiffPage(scope, cursor),
  gitRefs: ({ scope, cursor }) => refs.page(scope.projectPath, cursor, async () => listRefs(await openCheckout(scope))),
  gitRemotes: async ({ scope }) => listRemotes(await openCheckout(scope)),
  gitFindRemote: async ({ scope, remote }) => findRemote(await openCheckout(scope), 'fetch', remote),
  gitWorktrees: ({ scope, cursor, ownFolder }) =>
    worktrees.page(scope.projectPath, cursor, async () => listWorktrees(await openCheckout(scope), ownFolder)),
  gitKept: ({ scope, cursor }) => kept.page(scope.projectPath, cursor, async () => listKept(await openCheckout(scope))),
  gitStagedFacts: ({ scope }) => gatherStagedFacts(scope),

  gitInit: ({ scope }) => initRepository(scope).then(() => null),
  gitStage: ({ scope, paths }) => stage(scope, paths),
  gitUnstage: ({ scope, paths }) => unstage(scope, paths).then(() => null),
  gitCommit: ({ scope, ...request }) => asJob(scope, () => commit(scope, request)),
  gitCreateBranch: ({ scope, ...request }) => asJob(scope, () => createBranch(scope, request)),
  gitSwitch: ({ scope, name }) => asJob(scope, () => switchBranch(scope, name)),
  gitFetch: ({ scope, remote }) => asJob(scope, () => fetchRemote(scope, remote)).then(() => null),
  gitContinue: ({ scope }) => asJob(scope, () => continueOperation(scope)),
  gitPreview: ({ scope, action, token }) => previewAction(scope, action, token),
  gitPerform: ({ scope, action, token }) => asJob(scope, () => performAction(scope, action, token)),
  gitProgress: ({ projectId }) => findJob(projectId)?.progress ?? null,
  gitCancel({ projectId }) {
    findJob(projectId)?.controller.abort();
    return null;
  },
};
