import { Baseline, type CaseResult, type Comparison, type Evaluation, measures } from '@shared/domain/evaluation';
import { applyEdits, modify } from 'jsonc-parser';
import { parseJsonc } from '../jsonc';
import { invalid } from '../validation';

type Figures = Baseline['tasks'][string];

export function parseBaseline(text: string, scripted: boolean, knownIds: string[]): Baseline {
  const baseline = parseJsonc(
    text,
    Baseline,
    (cause, line) => invalid(`The baseline is broken at line ${line}: ${cause}.`, 'Correct it, or save a new one.'),
    // A misspelt id would take its task out of the gate.
    ({ tasks }) =>
      Object.keys(tasks).flatMap((id) =>
        knownIds.includes(id) ? [] : { at: ['tasks', id], text: `the suite has no task "${id}"` },
      ),
  );
  if (baseline.scripted === scripted) return baseline;
  throw baseline.scripted
    ? invalid(
        'The baseline is of a scripted test of the harness, and says nothing of any model.',
        'Save a baseline from a run with a real model, in another file.',
      )
    : invalid(
        `The baseline is of ${baseline.model}, and a scripted test of the harness can neither meet nor replace it.`,
        'Name another file, or run a real model.',
      );
}

function figuresOf({ kind, status }: Evaluation, results: CaseResult[]): Baseline['tasks'] {
  if (kind === 'predictions')
    throw invalid('Predictions have no score here.', "SWE-bench's own harness judges the predictions file.");
  if (status !== 'finished') throw invalid(`This run has not finished: it is ${status}.`, 'Wait for it, or resume it.');
  const judged = results.filter(({ state }) => state === 'solved' || state === 'unsolved');
  return Object.fromEntries(
    judged.map(({ id, state, inputTokens, outputTokens, costUsd, durationMs }): [string, Figures] => [
      id,
      {
        solved: state === 'solved',
        tokens: inputTokens + outputTokens,
        costUsd: costUsd && Number(costUsd.toFixed(6)),
        seconds: Math.round(durationMs / 100) / 10,
      },
    ]),
  );
}

export function compare(run: Evaluation, results: CaseResult[], baseline: Baseline): Comparison {
  const [before, now] = [baseline.tasks, figuresOf(run, results)];
  const shared = Object.keys(before).filter((id) => id in now);
  if (shared.length === 0)
    throw invalid('The run and the baseline have no task in common.', 'Run the tasks that the baseline names.');
  const lost = shared.filter((id) => before[id]?.solved && !now[id]?.solved);
  const sums = measures.flatMap((measure) => {
    const known = shared.filter((id) => [before, now].every((side) => typeof side[id]?.[measure] === 'number'));
    const sumOf = (side: Baseline['tasks']): number => known.reduce((sum, id) => sum + (side[id]?.[measure] ?? 0), 0);
    const allowedPercent = baseline.allowedGrowthPercent?.[measure] ?? null;
    if (known.length === 0 && allowedPercent !== null) {
      const message = `The baseline bounds ${measure}, but no task has that figure both there and in the run.`;
      throw invalid(message, "Remove the bound, or see that both have it: a cost needs the model's prices.");
    }
    const exceeded = allowedPercent !== null && sumOf(now) > sumOf(before) * (1 + allowedPercent / 100);
    return known.length > 0 ? { measure, before: sumOf(before), now: sumOf(now), allowedPercent, exceeded } : [];
  });
  const { allowedLosses = 0 } = baseline;
  // A missing toolchain must not open the gate. Tasks that were not chosen have no result.
  const skipped = results.flatMap(({ id }) => (id in before && !(id in now) ? id : []));
  return {
    passed: skipped.length === 0 && lost.length <= allowedLosses && !sums.some(({ exceeded }) => exceeded),
    baselineModel: baseline.model,
    compared: shared.length,
    lost,
    gained: shared.filter((id) => !before[id]?.solved && now[id]?.solved),
    notCompared: Object.keys(before).filter((id) => !(id in now)),
    skipped,
    allowedLosses,
    sums,
  };
}

/** Over a `former` file of the same model, the tasks that this run did not judge stay. */
export function writeBaseline(
  run: Evaluation,
  results: CaseResult[],
  former: { text: string; baseline: Baseline } | null,
): string {
  const [{ model }, tasks] = [run, figuresOf(run, results)];
  if (Object.keys(tasks).length === 0) throw invalid('This run has judged no task.', 'Save one that has.');
  if (!former) {
    const allowances = { allowedLosses: 0, allowedGrowthPercent: { tokens: null, costUsd: null, seconds: null } };
    const baseline: Baseline = { version: 1, model, scripted: run.kind === 'harnessTest', ...allowances, tasks };
    return `${JSON.stringify(baseline, null, 2)}\n`;
  }
  const dropped =
    former.baseline.model === model ? [] : Object.keys(former.baseline.tasks).filter((id) => !(id in tasks));
  const changes: [path: string[], value: unknown][] = [
    [['model'], model],
    ...Object.entries(tasks).map(([id, figures]): [string[], unknown] => [['tasks', id], figures]),
    ...dropped.map((id): [string[], unknown] => [['tasks', id], undefined]),
  ];
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  return changes.reduce(
    (text, [path, value]) => applyEdits(text, modify(text, path, value, { formattingOptions })),
    former.text,
  );
}
