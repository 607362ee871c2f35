// Narrower forms of a check, which run first because they fail sooner. Only the whole check can pass.
import { failedOnlyAsBefore } from '@shared/domain/check-wording';
import type { Diagnostic } from '@shared/domain/checks';
import { type Command, formatCommand } from '@shared/domain/command-line';
import type { Check } from '@shared/domain/project';
import type { RunPurpose } from '@shared/domain/vocabulary';
import type { ExecScope } from '@shared/workers/exec';
import { type CommandReport, runCommand } from '../tasks/commands';
import { execScope, type TaskRun } from '../tasks/context';
import type { TaskRecord } from '../tasks/record';
import { findCheckRefusal } from '../tools/engine-checks';
import { withOrigins } from './baseline';
import { diagnosticsOf } from './readings';
import { provesFailure } from './results';

export interface DueCheck {
  check: Check;
  /** All of its errors last time; none where they are not all known. */
  failures: Diagnostic[];
}

async function runWhole(run: TaskRun, check: Check, scope?: ExecScope): Promise<CommandReport> {
  const report = await runCommand(run, { ...check, callId: null, scope });
  run.signal.throwIfAborted();
  return report;
}

/** Null unless the part shows that the check fails. */
async function failingPart(
  run: TaskRun,
  part: Command | null,
  request: { partOf: Check; purpose: RunPurpose; scope?: ExecScope },
): Promise<CommandReport | null> {
  if (!part || (await findCheckRefusal(run, part))) return null;
  const report = await runCommand(run, { ...part, ...request, callId: null });
  run.signal.throwIfAborted();
  return provesFailure(report.passed, report.checked?.summary) ? report : null;
}

/** For a check that has been admitted, in the task's own worktree. */
export async function runAffectedFirst(run: TaskRun, check: Check): Promise<CommandReport> {
  const record = await run.ledger.read(run.ref);
  const { patch } = record;
  // A file at the top belongs to no package.
  const paths = patch?.changes.map(({ path }) => path).filter((path) => path.includes('/')) ?? [];
  if (!patch || check.kind !== 'test' || paths.length === 0) return runWhole(run, check);
  const part = await run.exec.call('narrowToAffected', {
    scope: execScope(run, record),
    tree: patch.tree,
    check,
    paths,
  });
  const failed = await failingPart(run, part, { partOf: check, purpose: 'affected' });
  const [report] = failed ? await withOrigins(run, [failed], patch.baseTree) : [];
  // An old failure must not hide what the change breaks in other packages.
  return report?.checked && !failedOnlyAsBefore(report.checked.summary) ? report : runWhole(run, check);
}

/** All of the task's checks or, where it is to repeat failures, those that failed. */
export async function checksToRun(run: TaskRun, { row }: TaskRecord): Promise<DueCheck[]> {
  const { checks, rerunsFailuresOf: id } = row.options;
  if (id === undefined) return checks.map((check) => ({ check, failures: [] }));
  const earlier = await run.ledger.read({ ...run.ref, id });
  const due: DueCheck[] = [];
  for (const check of checks) {
    const result = earlier.checks.find(({ command }) => command === formatCommand(check));
    if (result?.passed) continue;
    const known = await run.store.transact(run.ref.tenant, (tables) =>
      diagnosticsOf(tables, id, Number(result?.runId ?? 0)),
    );
    const failures = known.filter(({ severity }) => severity === 'error');
    due.push({ check, failures: failures.length === result?.errors ? failures : [] });
  }
  return due;
}

/** For a check that has been admitted, in a second worktree that holds `tree`. */
export async function runFailedFirst(
  run: TaskRun,
  { check, failures }: DueCheck,
  { scope, tree }: { scope: ExecScope; tree: string },
): Promise<CommandReport> {
  const part = failures.length > 0 ? await run.exec.call('narrowToTests', { scope, tree, check, failures }) : null;
  return (
    (await failingPart(run, part, { partOf: check, purpose: 'failedTests', scope })) ?? runWhole(run, check, scope)
  );
}
