import { type Command, InvalidArgumentError, Option } from 'commander';
import { noGate, type QualityGate } from '@shared/domain/checks';
import { formatCommand } from '@shared/domain/command-line';
import type { Project } from '@shared/domain/project';
import { type Severity, severities } from '@shared/domain/review';
import type { Task } from '@shared/domain/task';
import { checksOf } from '@shared/domain/project-checks';
import { checkKinds } from '@shared/domain/vocabulary';
import { ForgeError } from '@shared/errors';
import { action, type Invocation } from '../invocation';
import { bold, indent, lines, oneLine } from '../terminal/text';
import { describeGateResult } from '../views/checks';
import { typed } from '../views/next-steps';
import { collect, TASK_ID_HELP, wholeNumber } from './options';

interface GateOptions {
  require?: string[];
  coverage?: number | 'none';
  severity?: Severity | 'none';
}

function percentage(value: string): number | 'none' {
  if (value === 'none') return value;
  if (/^\d+(\.\d+)?%?$/.test(value) && parseFloat(value) <= 100) return parseFloat(value);
  throw new InvalidArgumentError('It must be a number from 0 to 100, or "none".');
}

/** A kind stands for the commands that are detected now, so that nothing can later pass for one of them. */
function commandLines(given: string, project: Project): string[] {
  if (given === 'none') return [];
  if (!checkKinds.some((kind) => kind === given)) return [given];
  const found = checksOf(project)
    .filter(({ kind }) => kind === given)
    .map(formatCommand);
  if (found.length > 0) return found;
  throw new ForgeError('INVALID_INPUT', `No ${given} check was found in this project.`, {
    detail: 'Give its command line instead, in quotes.',
  });
}

function report(invocation: Invocation, gate: QualityGate): void {
  const { requiredChecks, minCoverage, maxSeverity } = gate;
  const terms = lines(
    ...requiredChecks.map((line) => `${oneLine(line)} must pass`),
    minCoverage !== null && `coverage must be at least ${minCoverage}%`,
    maxSeverity !== null && `no security or quality finding above ${maxSeverity} may be open`,
  );
  const none = `This project has no quality gate. "${typed('gate set --help')}" tells how to set one.`;
  invocation.report(gate, () => (terms ? lines(bold('Quality gate'), indent(terms)) : none));
}

async function show(invocation: Invocation): Promise<void> {
  const { id: projectId } = await invocation.openProject();
  report(invocation, await (await invocation.broker()).call('checks.gate', { projectId }));
}

async function set(invocation: Invocation, { require: required, coverage, severity }: GateOptions): Promise<void> {
  const [broker, project] = [await invocation.broker(), await invocation.openProject()];
  const before = await broker.call('checks.gate', { projectId: project.id });
  const gate = {
    requiredChecks: required?.flatMap((given) => commandLines(given, project)) ?? before.requiredChecks,
    minCoverage: coverage === 'none' ? null : (coverage ?? before.minCoverage),
    maxSeverity: severity === 'none' ? null : (severity ?? before.maxSeverity),
  };
  report(invocation, await broker.call('checks.setGate', { projectId: project.id, gate }));
}

async function clear(invocation: Invocation): Promise<void> {
  const { id: projectId } = await invocation.openProject();
  report(invocation, await (await invocation.broker()).call('checks.setGate', { projectId, gate: noGate }));
}

function reportTask(invocation: Invocation, task: Task): void {
  invocation.report(task, () => describeGateResult(task) || 'This project has no quality gate.');
}

async function dismiss(invocation: Invocation, taskId: string, number: number, { undo = false }): Promise<void> {
  if (number === 0) throw new ForgeError('INVALID_INPUT', 'Findings count from 1.');
  const request = { taskId, index: number - 1, dismissed: !undo };
  reportTask(invocation, await (await invocation.broker()).call('checks.dismissFinding', request));
}

async function override(invocation: Invocation, taskId: string): Promise<void> {
  reportTask(invocation, await (await invocation.broker()).call('checks.overrideGate', { taskId }));
}

export function addGateCommands(program: Command): void {
  const gate = program.command('gate').description('what a change must meet before it is applied');
  gate.command('show', { isDefault: true }).description("print the project's quality gate").action(action(show));
  gate
    .command('set')
    .description('change the parts of the gate that you name; "none" drops one')
    .option('--require <check>', 'a command line, or a kind such as lint, that must pass (repeatable)', collect)
    .option('--coverage <percent>', 'the least coverage; unknown coverage fails', percentage)
    .addOption(
      new Option('--severity <severity>', 'the gravest security or quality finding that may stay open').choices([
        ...severities,
        'none',
      ]),
    )
    .action(action(set));
  gate.command('clear').description('remove the gate').action(action(clear));
  gate
    .command('dismiss')
    .description('stop a finding from holding a change')
    .argument('<id>', TASK_ID_HELP)
    .argument('<number>', 'the finding, as "show" numbers it under the gate', wholeNumber())
    .option('--undo', 'open it again')
    .action(action(dismiss));
  gate
    .command('override')
    .description('let a change be applied or landed as it is now, although it fails the gate')
    .argument('<id>', TASK_ID_HELP)
    .action(action(override));
}
