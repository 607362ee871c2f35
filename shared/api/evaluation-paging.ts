import type { CaseResult, Evaluation } from '../domain/evaluation';
import type { Remote } from '../rpc/peer';
import type { BrokerProtocol } from './index';

type Broker = Remote<BrokerProtocol>;

export async function listEvaluations(broker: Broker): Promise<Evaluation[]> {
  const runs: Evaluation[] = [];
  for (;;) {
    const page = await broker.call('evaluation.list', { before: runs.at(-1)?.createdAt });
    if (page.length === 0) return runs;
    runs.push(...page);
  }
}

export async function listResults(broker: Broker, evaluationId: string): Promise<CaseResult[]> {
  const results: CaseResult[] = [];
  for (;;) {
    const page = await broker.call('evaluation.results', { evaluationId, from: results.length });
    if (page.length === 0) return results;
    results.push(...page);
  }
}
