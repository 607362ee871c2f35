import type { CheckResult, Task } from '@shared/domain/task';
import type { Broker } from '@shared/node/broker-client';
import { paragraphs } from '../terminal/text';
import { describeDiagnostics } from '../views/checks';
import { describeTail } from './command-output';

const MAX_SHOWN_ERRORS = 5;

/** For each failed check its first errors or, where its format is unknown, the end of its output. */
export async function describeFailedChecks(broker: Broker, { id: taskId, checks }: Task): Promise<string> {
  async function describe(check: CheckResult): Promise<string> {
    const { command, runId, output: artifact } = check;
    const diagnostics = await broker.call('checks.diagnostics', { taskId, runId });
    const errors = diagnostics.filter(({ severity }) => severity === 'error');
    if (errors.length > 1 || errors.some(({ test, code }) => test ?? code))
      return describeDiagnostics(check, errors.slice(0, MAX_SHOWN_ERRORS));
    return describeTail(broker, command, { taskId, artifact });
  }
  return paragraphs(...(await Promise.all(checks.filter(({ passed }) => !passed).map(describe))));
}
