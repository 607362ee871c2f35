import type { Selection } from '@shared/domain/changes';
import { ForgeError } from '@shared/errors';
import type { Result } from '@shared/rpc/peer';
import type { ExecProtocol, ExecScope, TreePair } from '@shared/workers/exec';
import { withScratchFolder } from '../files/task-folder';
import { diffTrees } from '../repository/diff';
import { openRepository, requireProjectFolder } from '../repository/repository';
import { loadTransaction } from './journal';
import { fitToDisk } from './plan';
import { selectSteps } from './selection';
import { reversed, type Step } from './step';
import { recoverJournal, transact } from './transaction';

function pathsOf(steps: Step<unknown>[]): string[] {
  return [...new Set(steps.flatMap(({ from, to }) => [from, to]))].sort();
}

export async function apply(scope: ExecScope, request: TreePair & Selection): Promise<string[]> {
  const repository = await openRepository(scope);
  // A second apply would replace the record that a rollback of the first one needs.
  if ((await recoverJournal(scope)).state === 'applied') {
    const detail = 'Roll it back first, or start a new task.';
    throw new ForgeError('INVALID_TASK_STATE', "This task's change is applied already.", { detail });
  }
  const diffs = await diffTrees(repository, request);
  const wanted = await withScratchFolder(scope, (scratch) => selectSteps(repository, diffs, request, scratch));
  const steps = await fitToDisk(scope, wanted);
  await transact(scope, steps, 'applied', () => true);
  return pathsOf(steps);
}

export async function rollback(scope: ExecScope): Promise<string[]> {
  const { state, last } = await recoverJournal(scope);
  if (state !== 'applied') return [];
  await requireProjectFolder(scope);
  const applied = await loadTransaction(scope, last);
  const steps = await fitToDisk(scope, applied.steps.map(reversed));
  const madeByApply = new Set(applied.newFolders);
  await transact(scope, steps, 'rolledBack', (folder) => madeByApply.has(folder));
  return pathsOf(steps);
}

export async function recover(scope: ExecScope): Promise<Result<ExecProtocol, 'recover'>> {
  const { state, last } = await recoverJournal(scope);
  return { state, paths: pathsOf(last.steps) };
}
