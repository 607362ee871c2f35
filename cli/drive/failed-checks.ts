import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { readArtifact } from '@shared/api/paging';
import type { CheckResult, Task } from '@shared/domain/task';
import type { Broker } from '@shared/node/broker-client';
import { bold, dim, indent, lines, oneLine, paragraphs } from '../terminal/text';

/** A test runner ends with its failures, and this much of them fits on a screen beside the question. */
const TAIL_LINES = 20;
const TAIL_BYTES = 4096;

/** The end of each failed check's output. */
export async function describeFailedChecks(broker: Broker, { id: taskId, checks }: Task): Promise<string> {
  async function describe({ command, output: artifact }: CheckResult): Promise<string> {
    const { size } = await broker.call('artifacts.read', { taskId, artifact, offset: 0 });
    const end = await text(readArtifact(broker, taskId, artifact, Math.max(0, size - TAIL_BYTES)));
    const tail = stripVTControlCharacters(end).trim().split('\n').slice(-TAIL_LINES).join('\n');
    return tail && lines(bold(`The end of the output of ${oneLine(command)}`), indent(dim(tail)));
  }
  return paragraphs(...(await Promise.all(checks.filter(({ passed }) => !passed).map(describe))));
}
