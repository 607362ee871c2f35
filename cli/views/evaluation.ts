import type { CaseResult, Comparison, Evaluation, Totals } from '@shared/domain/evaluation';
import type { CaseState } from '@shared/domain/evaluation-terms';
import {
  bold,
  count,
  dim,
  duration,
  green,
  lines,
  localTime,
  oneLine,
  paragraphs,
  red,
  table,
  yellow,
} from '../terminal/text';
import { asArgument, describeSteps, shortId, type Step } from './next-steps';

export const HARNESS_TEST = 'This is a scripted test of the harness, not a score: it plays the reference solutions.';

const number = (value: number): string => Math.round(value).toLocaleString('en');
const dollars = (value: number | null): string => (value === null ? '-' : `$${value.toFixed(4)}`);

function stateWord({ kind }: Evaluation, state: CaseState): string {
  if (state === 'solved') return green(kind === 'harnessTest' ? 'works' : 'solved');
  if (state === 'unsolved') return red(kind === 'harnessTest' ? 'broken' : 'unsolved');
  if (state === 'predicted') return green('patch');
  return state === 'empty' ? red('no patch') : state === 'skipped' ? yellow(state) : dim(state);
}

function describeOutcome({ kind, totals: { done, skipped, solved, predicted } }: Evaluation): string {
  const ran = done - skipped;
  const outcome = {
    score: `${solved} of ${ran} solved`,
    harnessTest: `harness test: ${solved} of ${ran} work`,
    predictions: `${predicted} of ${ran} have a patch`,
  }[kind];
  return skipped > 0 ? `${outcome}, ${skipped} skipped` : outcome;
}

function spending({ inputTokens, outputTokens, costUsd, durationMs }: Totals | CaseResult): string[] {
  return [number(inputTokens + outputTokens), dollars(costUsd), duration(durationMs)];
}

function noteOf({ note, refusals }: CaseResult): string {
  const refused = refusals > 0 && `Refused ${count(refusals, 'request')} outside the plan.`;
  return dim(oneLine([note, refused].filter(Boolean).join(' ')));
}

export function describeProgress(run: Evaluation, result: CaseResult): string {
  const { id, state, position, durationMs } = result;
  const time = durationMs > 0 ? ` in ${duration(durationMs)}` : '';
  return `${dim(`[${position + 1}/${run.totals.cases}]`)} ${id}: ${stateWord(run, state)}${time}`;
}

function nextSteps(run: Evaluation): Step[] {
  const id = shortId(run);
  if (run.status === 'running') return [[`eval cancel ${id}`, 'stop it']];
  const look: Step = [`eval show ${id} TASK`, "see one task's change and tests"];
  return run.status === 'finished' ? [look] : [[`eval resume ${id}`, 'run what is left'], look];
}

export function describeEvaluation(run: Evaluation, results: CaseResult[]): string {
  const { kind, status, totals, swebench, error } = run;
  const rows = results.map((result) => [
    result.id,
    stateWord(run, result.state),
    ...(result.taskId && result.durationMs > 0 ? spending(result) : ['', '', '']),
    noteOf(result),
  ]);
  const heading = ['Task', 'Result', 'Tokens', 'Cost', 'Time', ''].map(bold);
  return paragraphs(
    lines(
      `${bold(`Evaluation ${shortId(run)}`)} of ${oneLine(run.model)}, ${localTime(run.createdAt)}`,
      kind === 'harnessTest' && yellow(HARNESS_TEST),
      run.sandbox === null && yellow('Its commands ran without a sandbox, so nothing hid the answers from them.'),
    ),
    table([heading, ...rows, [bold('Total'), '', ...spending(totals), '']]),
    lines(
      bold(describeOutcome(run).replace(/^h/, 'H')),
      status !== 'finished' && yellow(`Not complete: ${status}, with ${totals.done} of ${totals.cases} done.`),
      error && red(`${error.message} ${error.detail}`.trim()),
      swebench && `The predictions are in ${asArgument(swebench.predictions)}. Only SWE-bench's harness scores them.`,
    ),
  );
}

export function describeNext(run: Evaluation): string {
  return describeSteps(nextSteps(run));
}

export function describeCase(run: Evaluation, result: CaseResult, patch: string, output: string): string {
  return paragraphs(
    lines(
      `${bold(result.id)}: ${stateWord(run, result.state)} ${noteOf(result)}`,
      run.kind === 'harnessTest' && yellow(HARNESS_TEST),
    ),
    patch && lines(bold('Change'), patch.trimEnd()),
    output && lines(bold('Hidden tests'), output.trimEnd()),
    result.taskId && describeSteps([[`events ${shortId({ id: result.taskId })}`, 'see what the model did']]),
  );
}

export function describeEvaluations(runs: Evaluation[]): string {
  if (runs.length === 0)
    return paragraphs(dim('There is no evaluation yet.'), describeSteps([['eval', 'run the suite']]));
  const rows = runs.map((run) => [
    shortId(run),
    localTime(run.createdAt),
    oneLine(run.model),
    run.status,
    describeOutcome(run),
    ...spending(run.totals),
  ]);
  return table([['Id', 'Begun', 'Model', 'Status', 'Result', 'Tokens', 'Cost', 'Time'].map(bold), ...rows]);
}

const sumFormats = {
  tokens: ['Tokens', number],
  costUsd: ['Cost', dollars],
  seconds: ['Time', (seconds: number) => duration(Math.round(seconds * 1000))],
} as const;

export function describeComparison(comparison: Comparison): string {
  const { passed, baselineModel, compared, lost, gained, notCompared, skipped, allowedLosses, sums } = comparison;
  const against = `against the baseline of ${oneLine(baselineModel)}, over ${count(compared, 'task')}.`;
  return lines(
    passed ? green(`No regression ${against}`) : red(`Regression ${against}`),
    lost.length > 0 && `Lost (${allowedLosses} allowed): ${lost.join(', ')}`,
    gained.length > 0 && `Gained: ${gained.join(', ')}`,
    notCompared.length > 0 && yellow(`Not run, so not compared: ${notCompared.join(', ')}`),
    skipped.length > 0 && red(`Skipped, so the baseline is not met: ${skipped.join(', ')}`),
    ...sums.map(({ measure, before, now, allowedPercent, exceeded }) => {
      const [name, format] = sumFormats[measure];
      const line = `${name}: ${format(before)} → ${format(now)}`;
      return exceeded ? red(`${line}, more than the allowed ${allowedPercent}%`) : dim(line);
    }),
  );
}
