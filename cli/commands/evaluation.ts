import path from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { listEvaluations, listResults } from '@shared/api/evaluation-paging';
import { readArtifact } from '@shared/api/paging';
import { clipEnd } from '@shared/domain/clip';
import type { Evaluation } from '@shared/domain/evaluation';
import { defaultMinutes, MAX_JOBS, MAX_MINUTES } from '@shared/domain/evaluation-terms';
import { type ErrorData, ForgeError, toErrorData } from '@shared/errors';
import { readBaseline, readBaselineIfPresent, saveBaseline } from '../evaluation/baseline-file';
import { follow } from '../evaluation/follow';
import { type ExitCode, exitCodes, UsageError } from '../exit-codes';
import { action, type Invocation } from '../invocation';
import { dim, paragraphs, red, table } from '../terminal/text';
import {
  describeCase,
  describeComparison,
  describeEvaluation,
  describeEvaluations,
  describeNext,
} from '../views/evaluation';
import { shortId } from '../views/next-steps';
import { collect } from './options';

const ID_HELP = "the evaluation's id, or any unique start of it";
const GITHUB = 'https://github.com';

interface RunOptions {
  model?: string;
  only?: string[];
  minutes?: number;
  jobs?: number;
  unconfined?: boolean;
}

interface BaselineOptions {
  baseline?: string;
  saveBaseline?: string;
}

function upTo(maximum: number, pattern: RegExp): (given: string) => number {
  return (given) => {
    if (pattern.test(given) && Number(given) > 0 && Number(given) <= maximum) return Number(given);
    throw new InvalidArgumentError(`Give a number above 0, and at most ${maximum}.`);
  };
}

function runFields({ model, only, minutes, jobs, unconfined }: RunOptions): Evaluation['options'] {
  const names = only?.flatMap((list) => list.split(',').map((name) => name.trim())).filter(Boolean);
  if (names?.length === 0) throw new UsageError('--only names nothing.', 'Name a task, or leave it out.');
  return { profile: model, only: names, minutes, jobs, unconfined };
}

/** Why a run that has ended is no success. An unsolved task is a result, but not for the reference solution. */
function faultOf({ kind, status, error, totals: { done, skipped, solved } }: Evaluation): ErrorData | null {
  const fault = (code: ErrorData['code'], message: string): ErrorData => toErrorData(new ForgeError(code, message));
  if (status !== 'finished') return error ?? fault('CANCELLED', `The evaluation was ${status}.`);
  if (skipped === done) return fault('PROCESS_START_FAILED', 'Every task was skipped.');
  if (kind !== 'harnessTest' || solved === done - skipped) return null;
  return fault('PATCH_VALIDATION_FAILED', 'A reference solution did not pass.');
}

/** Reports a run, compares it and saves it. A run that has regressed does not replace its baseline. */
async function conclude(
  invocation: Invocation,
  run: Evaluation,
  options: BaselineOptions,
  fault: ErrorData | null,
): Promise<ExitCode> {
  const broker = await invocation.broker();
  const evaluationId = run.id;
  const results = await listResults(broker, evaluationId);
  const { baseline, saveBaseline: target } = fault ? {} : options;
  const comparison =
    baseline === undefined
      ? null
      : await broker.call('evaluation.compare', { evaluationId, text: await readBaseline(baseline) });
  const regressed = comparison?.passed === false;
  const savedBaseline = target === undefined || regressed ? null : path.resolve(target);
  if (savedBaseline) {
    const text = await readBaselineIfPresent(savedBaseline);
    await saveBaseline(savedBaseline, await broker.call('evaluation.baseline', { evaluationId, text }));
  }
  const regression = toErrorData(new ForgeError('PATCH_VALIDATION_FAILED', 'The run falls short of the baseline.'));
  const error = regressed ? regression : (fault ?? run.error);
  invocation.report({ ...run, results, comparison, savedBaseline, error }, () =>
    paragraphs(
      describeEvaluation(run, results),
      fault && run.status === 'finished' && red(fault.message),
      comparison && describeComparison(comparison),
      savedBaseline ? `Saved as the baseline in ${savedBaseline}.` : options.saveBaseline && 'No baseline was saved.',
      describeNext(run),
    ),
  );
  return fault || regressed ? exitCodes.error : exitCodes.done;
}

async function followToEnd(invocation: Invocation, begun: Evaluation, options: BaselineOptions): Promise<ExitCode> {
  const run = await follow(invocation, begun);
  return conclude(invocation, run, options, faultOf(run));
}

async function checkBaselines(invocation: Invocation, options: BaselineOptions, scripted: boolean): Promise<void> {
  const broker = await invocation.broker();
  const { baseline, saveBaseline: target } = options;
  const former = target === undefined ? undefined : await readBaselineIfPresent(target);
  if (baseline !== undefined)
    await broker.call('evaluation.checkBaseline', { text: await readBaseline(baseline), scripted });
  if (former?.trim()) await broker.call('evaluation.checkBaseline', { text: former, scripted });
}

async function runSuite(
  invocation: Invocation,
  { scripted = false, ...options }: RunOptions & BaselineOptions & { scripted?: boolean },
): Promise<ExitCode> {
  await checkBaselines(invocation, options, scripted);
  const begun = await (await invocation.broker()).call('evaluation.start', { ...runFields(options), scripted });
  return followToEnd(invocation, begun, options);
}

async function predict(
  invocation: Invocation,
  instances: string,
  { out, repos, clone, ...options }: RunOptions & { out: string; repos?: string; clone?: string | true },
): Promise<ExitCode> {
  if (repos === undefined && clone === undefined)
    throw new UsageError(
      'Nothing says where the repositories are.',
      'Give --repos with a folder of clones, or --clone.',
    );
  const swebench = {
    instances: path.resolve(instances),
    predictions: path.resolve(out),
    repositories: repos && path.resolve(repos),
    cloneFrom: clone === true ? GITHUB : clone,
  };
  const begun = await (await invocation.broker()).call('evaluation.predict', { ...runFields(options), swebench });
  return followToEnd(invocation, begun, {});
}

async function resume(invocation: Invocation, evaluationId: string, options: BaselineOptions): Promise<ExitCode> {
  const broker = await invocation.broker();
  const { kind } = await broker.call('evaluation.get', { evaluationId });
  await checkBaselines(invocation, options, kind === 'harnessTest');
  return followToEnd(invocation, await broker.call('evaluation.resume', { evaluationId }), options);
}

async function show(
  invocation: Invocation,
  evaluationId: string,
  task: string | undefined,
  options: BaselineOptions,
): Promise<ExitCode | void> {
  const broker = await invocation.broker();
  const run = await broker.call('evaluation.get', { evaluationId });
  if (task === undefined) return conclude(invocation, run, options, null);
  if (options.baseline ?? options.saveBaseline)
    throw new UsageError('A baseline is of a whole run.', "Leave out the task's name.");
  const result = (await listResults(broker, run.id)).find(({ id }) => id === task);
  if (!result) {
    const detail = `"forgepilot eval show ${shortId(run)}" lists its tasks.`;
    throw new ForgeError('INVALID_INPUT', `This evaluation has no task "${task}".`, { detail });
  }
  const read = async (artifact: string | null): Promise<string> =>
    result.taskId && artifact ? readAll(readArtifact(broker, result.taskId, artifact)) : '';
  const [patch, testOutput] = [await read(result.patch), await read(result.testOutput)];
  invocation.report({ ...result, kind: run.kind, patch, testOutput }, () =>
    describeCase(run, result, patch, testOutput),
  );
}

async function list(invocation: Invocation): Promise<void> {
  const evaluations = await listEvaluations(await invocation.broker());
  invocation.report({ evaluations }, () => describeEvaluations(evaluations));
}

async function listTasks(invocation: Invocation): Promise<void> {
  const tasks = await (await invocation.broker()).call('evaluation.suite', {});
  invocation.report({ tasks }, () =>
    table(tasks.map(({ id, language, goal }) => [id, language, dim(clipEnd(goal, 80))])),
  );
}

async function cancel(invocation: Invocation, evaluationId: string): Promise<ExitCode> {
  return conclude(invocation, await (await invocation.broker()).call('evaluation.cancel', { evaluationId }), {}, null);
}

async function remove(invocation: Invocation, evaluationId: string): Promise<void> {
  await (await invocation.broker()).call('evaluation.remove', { evaluationId });
  invocation.report({ removed: true }, () => 'The evaluation is removed, with its tasks.');
}

function withRunOptions(command: Command, names: string, minutes: number): Command {
  return command
    .option('--model <profile>', 'a saved model for every role (default: the one that a task would use)')
    .option('--only <names>', `only these ${names}, separated by commas`, collect)
    .option('--minutes <n>', `the time for each task (default: ${minutes})`, upTo(MAX_MINUTES, /^\d*\.?\d+$/))
    .option('--jobs <n>', 'tasks at once (default: 1)', upTo(MAX_JOBS, /^\d+$/))
    .option('--unconfined', "run the model's code even where there is no sandbox");
}

function withBaselineOptions(command: Command): Command {
  return command
    .option('--baseline <file>', 'compare with it, and exit 1 on a regression')
    .option('--save-baseline <file>', 'save the results as a baseline');
}

export function addEvaluationCommands(program: Command): void {
  const evaluation = program.command('eval').description('measure a model on tasks with hidden tests');
  const run = evaluation.command('run', { isDefault: true }).description('run the bundled suite');
  withBaselineOptions(withRunOptions(run, 'tasks or languages', defaultMinutes.suite))
    .addOption(new Option('--scripted', 'test the harness with the reference solutions; no score').conflicts('model'))
    .action(action(runSuite));
  withRunOptions(evaluation.command('swebench'), 'instances', defaultMinutes.swebench)
    .description("write predictions for SWE-bench's harness; those already in the file are kept")
    .argument('<instances>', 'a JSON or JSONL file')
    .option('--out <file>', 'the predictions, as .jsonl or .json', 'predictions.jsonl')
    .option('--repos <folder>', 'clones named owner__name, owner/name or name')
    .option('--clone [server]', `fetch what is not among them (default: ${GITHUB})`)
    .action(action(predict));
  evaluation.command('tasks').description("list the suite's tasks").action(action(listTasks));
  evaluation.command('list').description('list past evaluations').action(action(list));
  withBaselineOptions(evaluation.command('show'))
    .description("show an evaluation, or one task's change and hidden tests")
    .argument('<id>', ID_HELP)
    .argument('[task]')
    .action(action(show));
  withBaselineOptions(evaluation.command('resume'))
    .description('run what is left of an evaluation')
    .argument('<id>', ID_HELP)
    .action(action(resume));
  evaluation.command('cancel').description('stop an evaluation').argument('<id>', ID_HELP).action(action(cancel));
  evaluation
    .command('remove')
    .description('delete an evaluation and its tasks')
    .argument('<id>', ID_HELP)
    .action(action(remove));
}
