import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { readArtifact } from '@shared/api/paging';
import type { CheckResult, Task } from '@shared/domain/task';
import type { Broker } from '@shared/node/broker-client';
import { bold, dim, indent, lines, oneLine, paragraphs } from '../terminal/text';
import { t } from '../terminal/words';
import { describeDiagnostics } from '../views/checks';

/** A test runner ends with its failures, and this much of them fits on a screen beside the question. */
const TAIL_LINES = 20;
const TAIL_BYTES = 4096;
const MAX_SHOWN_ERRORS = 5;

/** For each failed check its first errors or, where its format is unknown, the end of its output. */
export async function describeFailedChecks(broker: Broker, { id: taskId, checks }: Task): Promise<string> {
  async function describe(check: CheckResult): Promise<string> {
    const { command, runId, output: artifact } = check;
    const diagnostics = await broker.call('checks.diagnostics', { taskId, runId });
    const errors = diagnostics.filter(({ severity }) => severity === 'error');
    if (errors.length > 1 || errors.some(({ test, code }) => test ?? code))
      return describeDiagnostics(check, errors.slice(0, MAX_SHOWN_ERRORS));
    const { size } = await broker.call('artifacts.read', { taskId, artifact, offset: 0 });
    const end = await text(readArtifact(broker, taskId, artifact, Math.max(0, size - TAIL_BYTES)));
    const tail = stripVTControlCharacters(end).trim().split('\n').slice(-TAIL_LINES).join('\n');
    return tail && lines(bold(t`The end of the output of ${oneLine(command)}`), indent(dim(tail)));
  }
  return paragraphs(...(await Promise.all(checks.filter(({ passed }) => !passed).map(describe))));
}
