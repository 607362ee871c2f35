import type { CheckResult } from '@shared/domain/checks';
import { toErrorData } from '@shared/errors';
import { In } from 'typeorm';
import { learnFromChecks } from '../lessons/learning';
import type { TaskRow } from '../store/rows';
import type { Tables } from '../store/store';
import type { CommandReport } from '../tasks/commands';
import type { TaskRun } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { requireCommands } from '../tasks/user-files';
import { rethrowIfStopped } from './readings';
import { resultOf } from './results';
import { inScratch, runEachAside } from './scratch';

export function needsFirstRun({ row }: TaskRecord): boolean {
  return row.mode === 'fix' && row.planVersion === 0 && row.options.firstRuns === undefined;
}

/** The reports, or why there are none. */
async function runFirst(run: TaskRun, record: TaskRecord): Promise<CommandReport[] | string> {
  const { checks, approval, base, inPlace } = record.row.options;
  if (checks.length === 0) return 'This task has no checks.';
  if (approval === 'strict') return 'Under strict approval nothing runs until the plan is approved.';
  // Such a project may build only in its own folder, so a copy would fail for other reasons than the bug.
  if (inPlace) return 'This task works in place, so nothing runs until the plan is approved.';
  try {
    requireCommands(record.project);
    return await inScratch(run, record, base, (scope) => runEachAside(run, scope, checks, 'baseline'));
  } catch (error) {
    rethrowIfStopped(run, error);
    return toErrorData(error).message;
  }
}

/** Mode `fix` begins with the checks, on a copy of the files that the task will start from. */
export async function checkFirst(run: TaskRun, record: TaskRecord): Promise<void> {
  const outcome = await runFirst(run, record);
  const reports = typeof outcome === 'string' ? [] : outcome;
  const failures = reports.filter(({ passed }) => !passed).map(({ text }) => text);
  if (failures.length > 0) await learnFromChecks(run, failures);
  await run.ledger.change(run.ref, (task) => {
    task.row.options.firstRuns = reports.flatMap(({ checked }) => checked?.number ?? []);
    const fromRequest = 'The fix starts from the request alone.';
    if (typeof outcome === 'string')
      task.emit({ type: 'notice', notice: 'noBaseline', message: `${outcome} ${fromRequest}` });
    else if (failures.length === 0)
      task.emit({ type: 'notice', notice: 'nothingFails', message: `Every check passes. ${fromRequest}` });
  });
}

export async function firstResults({ commandRuns }: Tables, { id, options }: TaskRow): Promise<CheckResult[]> {
  if (!options.firstRuns?.length) return [];
  const runs = await commandRuns.find(
    { taskId: id, number: In(options.firstRuns), purpose: 'baseline' },
    { order: { number: 'ASC' } },
  );
  return runs.map((first) => resultOf(first, first.checkKind ?? 'test', false));
}
