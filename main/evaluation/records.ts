import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { CaseResult, Evaluation, Totals } from '@shared/domain/evaluation';
import { isDone } from '@shared/domain/evaluation-terms';
import { ForgeError } from '@shared/errors';
import type { Tables } from '../store/store';
import { beginningWith } from '../store/table';
import type { EvaluationContext } from './context';
import type { CaseRow } from './tables';

/** Thousands of rows in one transaction would hold up every other request. */
const ROWS_AT_ONCE = 50;

const nothingSpent = { inputTokens: 0, outputTokens: 0, costUsd: null, durationMs: 0 };

export const noTotals: Totals = { cases: 0, done: 0, solved: 0, predicted: 0, skipped: 0, ...nothingSpent };

export const notBegun = {
  state: 'waiting',
  note: null,
  projectId: null,
  taskId: null,
  patch: null,
  testOutput: null,
  rounds: 0,
  refusals: 0,
  ...nothingSpent,
} satisfies Partial<CaseRow>;

export async function findEvaluation({ evaluations }: Tables, prefix: string): Promise<Evaluation> {
  const [found, other] = await evaluations.find({ id: beginningWith(prefix) }, { take: 2 });
  if (found && !other) return found;
  const message = found ? `Several evaluations begin with "${prefix}".` : `There is no evaluation "${prefix}".`;
  throw new ForgeError('INVALID_INPUT', message, { detail: '"forgepilot eval list" shows them.' });
}

function withResult(totals: Totals, result: CaseResult): Totals {
  const { state, costUsd } = result;
  if (!isDone(state)) return totals;
  return {
    ...totals,
    done: totals.done + 1,
    solved: totals.solved + Number(state === 'solved'),
    predicted: totals.predicted + Number(state === 'predicted'),
    skipped: totals.skipped + Number(state === 'skipped'),
    inputTokens: totals.inputTokens + result.inputTokens,
    outputTokens: totals.outputTokens + result.outputTokens,
    costUsd: costUsd === null ? totals.costUsd : (totals.costUsd ?? 0) + costUsd,
    durationMs: totals.durationMs + result.durationMs,
  };
}

export function changeEvaluation(
  { store, tenant }: EvaluationContext,
  id: string,
  change: (evaluation: Evaluation, tables: Tables) => Partial<Evaluation> | Promise<Partial<Evaluation>>,
): Promise<Evaluation> {
  return store.transact(tenant, async (tables) => {
    const evaluation = await findEvaluation(tables, id);
    const changes = { ...(await change(evaluation, tables)), revision: evaluation.revision + 1 };
    await tables.evaluations.update({ id }, changes);
    return { ...evaluation, ...changes };
  });
}

/** A case is done once, and that is when it enters the totals. */
export async function changeCase(context: EvaluationContext, row: CaseRow, changes: Partial<CaseRow>): Promise<void> {
  const { evaluationId, position } = row;
  await changeEvaluation(context, evaluationId, async ({ totals }, { evaluationCases }) => {
    await evaluationCases.update({ evaluationId, position }, changes);
    return { totals: changes.state ? withResult(totals, { ...row, ...changes }) : totals };
  });
  Object.assign(row, changes);
}

export type NewCase = Pick<CaseRow, 'id'> & Partial<Pick<CaseRow, 'state' | 'note'>>;

export async function addCases(context: EvaluationContext, evaluationId: string, cases: NewCase[]): Promise<void> {
  const rows = cases.map((one, position): CaseRow => ({ ...notBegun, ...one, evaluationId, position }));
  for (let from = 0; from < rows.length; from += ROWS_AT_ONCE) {
    const batch = rows.slice(from, from + ROWS_AT_ONCE);
    await changeEvaluation(context, evaluationId, async ({ totals }, { evaluationCases }) => {
      for (const row of batch) await evaluationCases.insert(row);
      return { totals: batch.reduce(withResult, { ...totals, cases: from + batch.length }) };
    });
    await yieldToOthers();
  }
}

export function presentCase({ evaluationId, projectId, ...result }: CaseRow): CaseResult {
  return result;
}
