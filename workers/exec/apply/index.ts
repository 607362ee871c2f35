import type { Resolution, Selection } from '@shared/domain/changes';
import { ForgeError } from '@shared/errors';
import type { Result } from '@shared/rpc/peer';
import type { ExecScope, TreePair } from '@shared/workers/exec';
import type { ExecReviewProtocol } from '@shared/workers/exec-review';
import { requireProjectFolder } from '../repository/repository';
import { type Journal, loadTransaction } from './journal';
import { fitToDisk } from './plan';
import { wantedSteps } from './selection';
import { pathsOf, reversed } from './step';
import { recoverJournal, transact } from './transaction';

/** A second apply would replace the record that a rollback of the first one needs. */
export async function requireUnapplied(scope: ExecScope): Promise<void> {
  if ((await recoverJournal(scope)).state !== 'applied') return;
  const detail = 'Roll it back first, or start a new task.';
  throw new ForgeError('INVALID_TASK_STATE', "This task's change is applied already.", { detail });
}

export async function apply(
  scope: ExecScope,
  request: TreePair & Selection & { resolutions?: Resolution[] },
): Promise<string[]> {
  await requireUnapplied(scope);
  const steps = await fitToDisk(scope, await wantedSteps(scope, request), request.resolutions);
  await transact(scope, steps, 'applied', () => true);
  return pathsOf(steps);
}

/** Takes back the journal's last transaction, if that led to `from`. */
async function reverse(scope: ExecScope, from: Journal['state'], to: Journal['state']): Promise<string[]> {
  const { state, last } = await recoverJournal(scope);
  if (state !== from) return [];
  await requireProjectFolder(scope);
  const made = await loadTransaction(scope, last);
  const steps = await fitToDisk(scope, made.steps.map(reversed));
  const madeFolders = new Set(made.newFolders);
  await transact(scope, steps, to, (folder) => madeFolders.has(folder));
  return pathsOf(steps);
}

export function rollback(scope: ExecScope): Promise<string[]> {
  return reverse(scope, 'applied', 'rolledBack');
}

export function reapply(scope: ExecScope): Promise<string[]> {
  return reverse(scope, 'rolledBack', 'applied');
}

export async function recover(scope: ExecScope): Promise<Result<ExecReviewProtocol, 'recover'>> {
  const { state, last } = await recoverJournal(scope);
  return { state, paths: pathsOf(last.steps) };
}
