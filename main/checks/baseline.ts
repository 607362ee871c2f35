import { formatCommand } from '@shared/domain/command-line';
import type { Check } from '@shared/domain/project';
import { ForgeError, toErrorData } from '@shared/errors';
import type { RunReading } from '@shared/workers/exec-checks';
import { IsNull, MoreThan, Not } from 'typeorm';
import { readSettings } from '../settings';
import type { Tables } from '../store/store';
import { type CheckedRun, describeCheck } from '../tasks/command-reports';
import type { CommandReport } from '../tasks/commands';
import { artifactFolder, execScope, type TaskRun } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { rethrowIfStopped, saveReading } from './readings';
import { atTree, inScratch, runEachAside } from './scratch';
import type { CommandRunRow } from './tables';

/** Dependencies and toolchains change under the same files, so an older run no longer speaks for them. */
const BASELINE_LIFE_MS = 24 * 60 * 60 * 1000;
/** Two projects in one repository share their trees. */
const MAX_CANDIDATES = 10;

async function wasDenied({ events }: Tables, { taskId, number }: CommandRunRow): Promise<boolean> {
  const finished = await events.find({ taskId, type: 'command-finished' });
  return finished.some(
    ({ body }) => body.type === 'command-finished' && body.runId === String(number) && !body.passed && body.denials,
  );
}

/** Any whole run of the check on that tree will do, whichever of the project's tasks made it, and for whatever reason. */
async function findBaseline(
  tables: Tables,
  { row, project }: TaskRecord,
  tree: string,
  command: string,
): Promise<CommandRunRow | null> {
  const startedAt = MoreThan(new Date(Date.now() - BASELINE_LIFE_MS).toISOString());
  const where = { tree, command, startedAt, summary: Not(IsNull()) };
  for (const run of await tables.commandRuns.find(where, { order: { startedAt: 'DESC' }, take: MAX_CANDIDATES })) {
    // What a run that timed out or was stopped did not reach would pass for new.
    const isUsable = run.errorCode === null;
    if (!isUsable || (await tables.tasks.count({ id: run.taskId, projectId: project.id })) === 0) continue;
    // Between two tasks the user may well have downloaded or granted what the sandbox kept from it.
    if (run.taskId === row.id || !(await wasDenied(tables, run))) return run;
  }
  return null;
}

/** Each of the task's repairs would wait out the same time limit again. Another task tries afresh. */
function hasTimedOut({ store, ref }: TaskRun, check: Check, tree: string): Promise<boolean> {
  return store.transact(ref.tenant, async (tables) => {
    const { commandTimeoutSeconds } = await readSettings(tables);
    const runs = await tables.commandRuns.find({
      taskId: ref.id,
      tree,
      command: formatCommand(check),
      errorCode: 'COMMAND_TIMEOUT',
    });
    return runs.some(({ durationMs }) => Math.round((durationMs ?? 0) / 1000) >= commandTimeoutSeconds);
  });
}

async function compare(
  run: TaskRun,
  record: TaskRecord,
  { check, number }: CheckedRun,
  tree: string,
): Promise<RunReading | null> {
  const found = await run.store.transact(run.ref.tenant, (tables) =>
    findBaseline(tables, record, tree, formatCommand(check)),
  );
  if (!found) return null;
  const baseline = {
    artifacts: artifactFolder(run.dataFolder, { ...run.ref, id: found.taskId }),
    runId: String(found.number),
  };
  return run.exec.call('compareRuns', { scope: execScope(run, record), runId: String(number), baseline });
}

async function compareAll(run: TaskRun, failed: CheckedRun[], tree: string): Promise<Map<CheckedRun, RunReading>> {
  const record = await run.ledger.read(run.ref);
  const readings = new Map<CheckedRun, RunReading>();
  async function compareTheRest(): Promise<CheckedRun[]> {
    for (const checked of failed) {
      const reading = readings.get(checked) ?? (await compare(run, record, checked, tree));
      if (reading) readings.set(checked, reading);
    }
    return failed.filter((checked) => !readings.has(checked));
  }
  try {
    const checks: Check[] = [];
    for (const { check } of await compareTheRest()) if (!(await hasTimedOut(run, check, tree))) checks.push(check);
    // Whoever works in place has chosen to have no worktrees.
    if (checks.length === 0 || record.row.options.inPlace) return readings;
    const reports = await inScratch(run, record, atTree(tree), (scope) => runEachAside(run, scope, checks, 'baseline'));
    await compareTheRest();
    const unfinished = checks.find((_check, at) => reports[at]?.error?.code === 'COMMAND_TIMEOUT');
    if (unfinished)
      throw new ForgeError(
        'COMMAND_TIMEOUT',
        `${formatCommand(unfinished)} did not finish on the files from before the change.`,
      );
  } catch (error) {
    rethrowIfStopped(run, error);
    const message = `Old failures cannot be told from new ones. ${toErrorData(error).message}`;
    await run.ledger.change(run.ref, (task) => task.emit({ type: 'notice', notice: 'noBaseline', message }));
  }
  return readings;
}

/** Labels what failed against `baseTree`, on which each such check runs unless it has before. */
export async function withOrigins(run: TaskRun, reports: CommandReport[], baseTree: string): Promise<CommandReport[]> {
  // One that timed out would cost its whole time again.
  const failed = reports.flatMap(({ passed, error, checked }) =>
    passed || error || !checked || checked.summary.origins ? [] : checked,
  );
  if (failed.length === 0) return reports;
  const readings = await compareAll(run, failed, baseTree);
  await run.ledger.change(run.ref, async (task) => {
    for (const [{ number }, reading] of readings) await saveReading(task, number, reading);
  });
  return reports.map((report) => {
    const reading = report.checked && readings.get(report.checked);
    if (!reading || !report.checked) return report;
    const checked = { ...report.checked, ...reading };
    return { ...report, checked, text: describeCheck(checked) };
  });
}
