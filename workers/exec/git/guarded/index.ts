import type { GitOutcome, GitPreview, GuardedAction } from '@shared/domain/git-actions';
import type { GitWriteScope } from '@shared/workers/exec-git';
import type { Repository } from '../../repository/repository';
import { openForWriting, readHead, refusal } from '../checkout';
import { requireNotStopped } from '../jobs';
import { holdsAnything, keep } from '../kept';
import { digest } from '../pages';
import { planAbort, planClean, planDiscard, planReset } from './files';
import { planDeleteBranch, planDeleteTag, planForget, planRestore } from './names';
import type { ActionOf, Plan, Situation } from './plan';
import { isStopped, planRebase } from './rebase';
import { planPush, planRemoveRemote, planSetRemote } from './remote';

const planners: { [Kind in GuardedAction['kind']]: (situation: Situation, action: ActionOf<Kind>) => Promise<Plan> } = {
  push: planPush,
  forcePush: planPush,
  reset: planReset,
  rebase: planRebase,
  clean: planClean,
  discard: planDiscard,
  deleteBranch: planDeleteBranch,
  deleteTag: planDeleteTag,
  setRemote: planSetRemote,
  removeRemote: planRemoveRemote,
  abort: planAbort,
  restore: planRestore,
  forget: planForget,
};

async function workOut(
  scope: GitWriteScope,
  action: GuardedAction,
  confirmed?: string,
): Promise<{ repository: Repository; plan: Plan; preview: GitPreview }> {
  const repository = await openForWriting(scope);
  const head = await readHead(repository);
  const plan = await planners[action.kind]({ scope, repository, head }, action as never);
  // Sorted, because two clients may order the same fields differently.
  const token = digest(
    JSON.stringify([
      scope.projectPath,
      Object.entries(action)
        .filter(([, value]) => value !== undefined)
        .sort(),
      head,
      plan,
    ]),
  );
  if (confirmed !== undefined && confirmed !== token) {
    throw refusal(
      'moved',
      'The repository is no longer as the preview showed it, so nothing was done.',
      'Look at a new preview, and confirm that.',
    );
  }
  const { name = '', target = '', formerUrl = null, sendsTo = [], commits = [], names = [], keeps = {} } = plan;
  const lists = { commits: commits.filter(({ total }) => total > 0), names: names.filter(({ total }) => total > 0) };
  return {
    repository,
    plan,
    preview: { token, name, target, formerUrl, sendsTo, ...lists, keeps: holdsAnything(keeps) },
  };
}

export async function previewAction(scope: GitWriteScope, action: GuardedAction, token?: string): Promise<GitPreview> {
  return (await workOut(scope, action, token)).preview;
}

export async function performAction(scope: GitWriteScope, action: GuardedAction, token: string): Promise<GitOutcome> {
  const { repository, plan } = await workOut(scope, action, token);
  requireNotStopped(scope);
  const kept = await keep(repository, action.kind, plan.keeps ?? {});
  // Copying many files takes a while, and one that was saved meanwhile is not in the copy.
  if (plan.keeps?.files?.length) await workOut(scope, action, token);
  requireNotStopped(scope);
  await plan.run();
  return { kept, stopped: action.kind === 'rebase' && (await isStopped(repository)) };
}
