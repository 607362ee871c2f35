import type { Baseline, CaseResult, Evaluation } from '@shared/domain/evaluation';
import { LessThan, MoreThanOrEqual } from 'typeorm';
import { compare, parseBaseline, writeBaseline } from '../evaluation/baseline';
import { presentCase } from '../evaluation/records';
import {
  cancelEvaluation,
  getEvaluation,
  presentEvaluation,
  removeEvaluation,
  resumeEvaluation,
  startEvaluation,
} from '../evaluation/runs';
import { suite } from '../evaluation/suite';
import { fitPage, PAGE_ROWS } from '../store/paging';
import type { HandlerFactory } from './context';

const taskIds = suite.map(({ id }) => id);

function baselineFor({ kind }: Evaluation, text: string): Baseline {
  return parseBaseline(text, kind === 'harnessTest', taskIds);
}

export const evaluationHandlers: HandlerFactory<'evaluation'> = (services, caller) => {
  const { store } = services;
  const { tenant } = caller.identity;
  const context = { ...services, caller, tenant };

  /** The suite's fit in one page. */
  async function readResults({ id }: Evaluation, from = 0): Promise<CaseResult[]> {
    const where = { evaluationId: id, position: MoreThanOrEqual(from) };
    const rows = await store.transact(tenant, ({ evaluationCases }) =>
      evaluationCases.find(where, { order: { position: 'ASC' }, take: PAGE_ROWS }),
    );
    return rows.map(presentCase);
  }

  return {
    'evaluation.suite': () => suite.map(({ id, language, goal }) => ({ id, language, goal })),
    'evaluation.start': (request) => startEvaluation(context, request),
    'evaluation.predict': (request) => startEvaluation(context, request),
    'evaluation.cancel': ({ evaluationId }) => cancelEvaluation(context, evaluationId),
    'evaluation.resume': ({ evaluationId }) => resumeEvaluation(context, evaluationId),
    'evaluation.remove': ({ evaluationId }) => removeEvaluation(context, evaluationId).then(() => null),

    async 'evaluation.list'({ before }) {
      const where = before === undefined ? {} : { createdAt: LessThan(before) };
      const rows = await store.transact(tenant, ({ evaluations }) =>
        evaluations.find(where, { order: { createdAt: 'DESC' }, take: PAGE_ROWS }),
      );
      return fitPage(rows.map((row) => presentEvaluation(tenant, row)));
    },
    'evaluation.get': ({ evaluationId }) => getEvaluation(context, evaluationId),
    async 'evaluation.results'({ evaluationId, from }) {
      const run = await getEvaluation(context, evaluationId);
      const results = fitPage(await readResults(run, from));
      const isLost = ({ state }: CaseResult): boolean => state === 'running' && run.status !== 'running';
      return results.map((result) => (isLost(result) ? { ...result, state: 'waiting' as const } : result));
    },

    'evaluation.checkBaseline': ({ text, scripted }) => (parseBaseline(text, scripted, taskIds), null),
    async 'evaluation.compare'({ evaluationId, text }) {
      const run = await getEvaluation(context, evaluationId);
      return compare(run, await readResults(run), baselineFor(run, text));
    },
    async 'evaluation.baseline'({ evaluationId, text }) {
      const run = await getEvaluation(context, evaluationId);
      const former = text?.trim() ? { text, baseline: baselineFor(run, text) } : null;
      return writeBaseline(run, await readResults(run), former);
    },
  };
};
