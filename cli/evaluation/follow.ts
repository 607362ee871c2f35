import { setTimeout as sleep } from 'node:timers/promises';
import { listResults } from '@shared/api/evaluation-paging';
import type { Evaluation } from '@shared/domain/evaluation';
import { isDone } from '@shared/domain/evaluation-terms';
import type { Invocation } from '../invocation';
import { onInterrupt } from '../terminal/interrupt';
import { printToStderr } from '../terminal/output';
import { dim, oneLine, yellow } from '../terminal/text';
import { describeProgress, HARNESS_TEST } from '../views/evaluation';
import { shortId } from '../views/next-steps';

const POLL_MS = 300;

/** Tells of each task on standard error until the run ends. Ctrl-C cancels it. */
export async function follow(invocation: Invocation, begun: Evaluation): Promise<Evaluation> {
  const broker = await invocation.broker();
  const evaluationId = begun.id;
  const tell = (line: string): unknown => invocation.json || printToStderr(line);
  const stopListening = onInterrupt(() => {
    tell(dim('Cancelling…'));
    // The next look at the run meets the same fault.
    broker.call('evaluation.cancel', { evaluationId }).catch(() => {});
  });
  try {
    tell(begun.kind === 'harnessTest' ? yellow(HARNESS_TEST) : `Evaluating ${oneLine(begun.model)}.`);
    tell(dim(`Ctrl-C cancels it, and "eval resume ${shortId(begun)}" goes on.`));
    const earlier = (await listResults(broker, evaluationId)).filter(({ state }) => isDone(state));
    const told = new Map(earlier.map(({ id, state }) => [id, state]));
    for (let revision = -1; ; await sleep(POLL_MS)) {
      const run = await broker.call('evaluation.get', { evaluationId });
      if (run.status !== 'running') return run;
      if (run.revision === revision || invocation.json) continue;
      ({ revision } = run);
      for (const result of await listResults(broker, evaluationId)) {
        if (result.state !== 'waiting' && told.get(result.id) !== result.state) tell(describeProgress(run, result));
        told.set(result.id, result.state);
      }
    }
  } finally {
    stopListening();
    tell('');
  }
}
