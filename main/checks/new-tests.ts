import type { NewTests } from '@shared/domain/checks';
import { toErrorData } from '@shared/errors';
import type { TreePair } from '@shared/workers/exec';
import type { TestChange } from '@shared/workers/exec-checks';
import { execScope, type TaskRun } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { rethrowIfStopped } from './readings';
import { atTree, inScratch, runEachAside } from './scratch';

const testRunsOf = ({ checks }: TaskRecord): string[] =>
  checks.filter(({ kind, stale }) => kind === 'test' && !stale).map(({ runId }) => runId);

/** Only once the tests have run on the change, which shows that they may. */
export function hasUntriedTests(record: TaskRecord): boolean {
  const { row, patch } = record;
  if ((row.mode !== 'test' && row.mode !== 'fix') || !patch?.changes.length) return false;
  return row.options.triedTestsOn !== patch.tree && testRunsOf(record).length > 0;
}

/** The runs of the test checks on the base, with only the task's test files laid over it. */
async function runWithoutChange(
  run: TaskRun,
  record: TaskRecord,
  trees: TreePair,
  change: TestChange,
): Promise<string[]> {
  if (change.onlyTests) return testRunsOf(record);
  const { checks, inPlace } = record.row.options;
  if (inPlace || !change.tests.some(({ withoutChange }) => withoutChange !== 'sameFile')) return [];
  const reports = await inScratch(run, record, atTree(trees.baseTree), async (scope) => {
    await run.exec.call('mergeIntoWorktree', { scope, ...trees, files: change.testFiles });
    return runEachAside(
      run,
      scope,
      checks.filter(({ kind }) => kind === 'test'),
      'withoutChange',
    );
  });
  return reports.flatMap(({ checked }) => (checked ? String(checked.number) : []));
}

function summarise({ onlyTests, tests }: NewTests): string {
  if (tests.length === 0) return 'No new test was found in the change.';
  const failing = tests.filter(({ withoutChange }) => withoutChange === 'fails' || withoutChange === 'doesNotLoad');
  const share = `${failing.length} of ${tests.length}`;
  if (!onlyTests) return `New tests that were seen to fail without the change: ${share}.`;
  return `The task changed only tests, so there is no change to take away. New tests that fail on the code as it is: ${share}.`;
}

export async function tryNewTests(run: TaskRun, record: TaskRecord): Promise<void> {
  if (!record.patch) return;
  const trees = { baseTree: record.patch.baseTree, tree: record.patch.tree };
  const scope = execScope(run, record);
  const change = await run.exec.call('findNewTests', { scope, ...trees });
  let obstacle: string | undefined;
  const runIds = await runWithoutChange(run, record, trees, change).catch((error: unknown) => {
    rethrowIfStopped(run, error);
    obstacle = `The new tests could not be tried without the change. ${toErrorData(error).message}`;
    return [];
  });
  const tests = await run.exec.call('judgeNewTests', { scope, tests: change.tests, runIds });
  await run.ledger.change(run.ref, (task) => {
    const { options, mode } = task.row;
    options.triedTestsOn = trees.tree;
    options.newTests = mode === 'test' || tests.length > 0 ? { onlyTests: change.onlyTests, tests } : undefined;
    if (options.newTests)
      task.emit({ type: 'notice', notice: 'newTests', message: obstacle ?? summarise(options.newTests) });
  });
}
