// A plan's progress comes from what was edited and run. The model is not asked, so a weak one cannot get it wrong.
import path from 'node:path';
import { formatCommand, parseCommandLine } from '@shared/domain/command-line';
import type { StepProgress } from '@shared/domain/modes';
import type { PlanStep } from '@shared/domain/plan';
import { findTool } from '@shared/tools';
import type { Effect } from '@shared/tools/define';
import { IsNull, Not } from 'typeorm';
import { fileMatcher, plannedFiles } from '../gate/grant';
import type { ToolCallRow } from '../store/rows';
import { loadRecord, type TaskRecord, verdictOf } from '../tasks/record';
import type { TaskChange } from '../tasks/task-change';
import { plannedSteps, stepsOf } from './present';

type Standing = Pick<StepProgress, 'state' | 'missing'>;

const filesOf = (step: PlanStep): string[] => plannedFiles({ goal: '', steps: [step] });

/** Spelt as runs are recorded. */
function commandsOf({ expectedCommands }: PlanStep): string[] {
  return expectedCommands.map((line) => {
    try {
      return formatCommand(parseCommandLine(line));
    } catch {
      return line;
    }
  });
}

const isRunOf = (planned: string, line: string): boolean => `${line} `.startsWith(`${planned} `);

function store(task: TaskChange, before: StepProgress[], after: StepProgress[]): void {
  task.row.progress = { ...task.row.progress, steps: after };
  const changed = after.filter(({ state }, index) => state !== before[index]?.state);
  // What ends is told before what begins.
  for (const { step, title, state } of changed.sort(
    (one, other) => +(one.state === 'running') - +(other.state === 'running'),
  ))
    task.emit({ type: 'step-progress', step, title, state });
}

function servesStep(step: PlanStep, effect: Effect): boolean {
  if (effect.kind === 'write' || effect.kind === 'delete')
    return fileMatcher({ files: filesOf(step) })(path.posix.normalize(effect.path));
  if (effect.kind === 'command') return commandsOf(step).some((line) => isRunOf(line, formatCommand(effect)));
  return effect.kind === 'check' && step.kind === 'test' && step.expectedFiles.length === 0;
}

/** For a call that has succeeded: the step that it serves is running, and the one before is taken to be done. */
export async function noteStepWork(task: TaskChange, call: ToolCallRow): Promise<void> {
  const tool = findTool(call.name);
  if (call.role !== 'coder' || !tool || tool.idempotent) return;
  const { row, tables } = task;
  const plan = await tables.plans.first({ taskId: row.id, version: row.planVersion });
  // The call was admitted, so its arguments fit, once the nulls that stand for absent ones are gone.
  const args = JSON.parse(call.arguments.trim() || '{}', (_key, value: unknown) => value ?? undefined) as Record<
    string,
    unknown
  >;
  const effects = tool.effects(args);
  const before = stepsOf({ row, plan });
  const planned = plannedSteps({ row, plan });
  const served = before.filter((_, index) => effects.some((effect) => servesStep(planned[index] as PlanStep, effect)));
  const current =
    served.find(({ state }) => state === 'running') ?? served.find(({ state }) => state !== 'done') ?? served[0];
  if (!current || current.state === 'running') return;
  const after = before.map((step, index): StepProgress => {
    if (step === current) return { ...step, state: 'running', missing: [] };
    const isBehind = step.state === 'running' || (planned[index]?.kind === 'analyze' && step.step < current.step);
    return isBehind ? { ...step, state: 'done' } : step;
  });
  store(task, before, after);
}

/** `runs` tells of each command line that has run whether it passed the last time. */
function judgeStep(step: PlanStep, record: TaskRecord, runs: Map<string, boolean>, isChecking: boolean): Standing {
  const { row, patch } = record;
  const only = (state: Standing['state']): Standing => ({ state, missing: [] });
  const paths = patch?.changes.flatMap(({ path, from }) => (from ? [path, from] : path)) ?? [];
  const [files, commands] = [filesOf(step), commandsOf(step)];
  if (step.kind === 'analyze') return only('done');
  if (step.kind === 'userApproval') return only('pending');
  if (step.kind === 'review') return only(patch?.review ? 'done' : 'pending');
  if (files.length + commands.length === 0) {
    if (step.kind !== 'test') return only(paths.length > 0 ? 'done' : 'skipped');
    const verdict = verdictOf(record);
    if (verdict === 'unchecked') return only('skipped');
    return only(isChecking ? 'running' : verdict === 'passed' ? 'done' : 'pending');
  }

  const checks = row.options.checks.map(formatCommand);
  if (isChecking && commands.some((line) => checks.includes(line))) return only('running');
  const outcomes = (line: string): boolean[] =>
    [...runs].filter(([run]) => isRunOf(line, run)).map(([, passed]) => passed);
  const missing = [
    ...files.filter((pattern) => !paths.some(fileMatcher({ files: [pattern] }))),
    ...commands.filter((line) => !outcomes(line).includes(true)),
  ];
  if (commands.some((line) => missing.includes(line) && outcomes(line).length > 0))
    return { state: 'pending', missing };
  return missing.length === files.length + commands.length ? only('skipped') : { state: 'done', missing };
}

/** Once the coder has stopped: judges every step anew, by the diff and the recorded runs. */
export async function settleSteps(task: TaskChange, { checksFollow = false } = {}): Promise<void> {
  const record = await loadRecord(task.tables, task.row);
  const rows = await task.tables.commandRuns.find(
    { taskId: task.row.id, callId: Not(IsNull()) },
    { order: { number: 'ASC' } },
  );
  const runs = new Map([
    ...rows.map(({ command, exitCode }) => [command, exitCode === 0] as const),
    ...record.checks.filter(({ stale }) => !stale).map(({ command, passed }) => [command, passed] as const),
  ]);
  const before = stepsOf(record);
  const planned = plannedSteps(record);
  store(
    task,
    before,
    before.map((step, index) => ({ ...step, ...judgeStep(planned[index] as PlanStep, record, runs, checksFollow) })),
  );
}
