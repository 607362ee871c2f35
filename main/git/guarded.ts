import { runsPrograms } from '@shared/api/git';
import type { ActionKind, GitOutcome, GitPreview, GuardedAction } from '@shared/domain/git-actions';
import { requireCommands } from '../tasks/user-files';
import { announce, type GitAccess, requireAllowed, requireNoTaskInPlace } from './access';
import { inWriteQueue } from './stops';

/** The git command of each action, in every spelling that a policy might forbid, and whether it writes files. */
const traits: Record<ActionKind, { args: string[]; writesFiles?: true }> = {
  push: { args: ['push'] },
  forcePush: { args: ['push', '--force', '-f', '--force-with-lease'] },
  reset: { args: ['reset', '--hard'], writesFiles: true },
  rebase: { args: ['rebase'], writesFiles: true },
  clean: { args: ['clean', '--force', '-f', '-d', '-fd'], writesFiles: true },
  discard: { args: ['restore'], writesFiles: true },
  deleteBranch: { args: ['branch', '--delete', '-d', '-D'] },
  deleteTag: { args: ['tag', '--delete', '-d'] },
  setRemote: { args: ['remote', 'add', 'set-url'] },
  removeRemote: { args: ['remote', 'remove', 'rm'] },
  abort: { args: [], writesFiles: true },
  restore: { args: [], writesFiles: true },
  forget: { args: [] },
};

async function admit(access: GitAccess, action: GuardedAction): Promise<void> {
  const { args, writesFiles } = traits[action.kind];
  if (runsPrograms(action)) requireCommands(access.project);
  requireAllowed(access, args);
  if (writesFiles) await requireNoTaskInPlace(access);
}

export async function previewAction(access: GitAccess, action: GuardedAction, token?: string): Promise<GitPreview> {
  await admit(access, action);
  return access.services.supervisor.exec(null).call('gitPreview', { scope: access.scope, action, token });
}

export async function performAction(access: GitAccess, action: GuardedAction, token: string): Promise<GitOutcome> {
  const { services, scope, stopped } = access;
  function perform(): Promise<GitOutcome> {
    stopped.throwIfAborted();
    return services.supervisor.exec(null).call('gitPerform', { scope, action, token });
  }
  if (action.kind !== 'push' && action.kind !== 'forcePush') {
    return inWriteQueue(access, () => admit(access, action).then(perform));
  }
  // A push writes no file, so a slow one holds up no apply. The token covers the addresses that are announced here.
  const { sendsTo, names } = await previewAction(access, action, token);
  await announce(access, sendsTo, names.find(({ kind }) => kind === 'inSent')?.names);
  return perform();
}
