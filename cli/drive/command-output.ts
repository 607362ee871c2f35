import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { readArtifact } from '@shared/api/paging';
import type { Broker } from '@shared/node/broker-client';
import { bold, dim, indent, lines, oneLine } from '../terminal/text';
import { t } from '../terminal/words';

/** A test runner ends with its failures, and this much of them fits on a screen beside a question. */
const TAIL_LINES = 20;
const TAIL_BYTES = 4096;

interface Output {
  taskId: string;
  artifact: string;
}

/** The end of what a command has printed, without its colours. */
export async function readOutput(
  broker: Broker,
  { taskId, artifact }: Output,
  lastBytes = TAIL_BYTES,
): Promise<string> {
  const { size } = await broker.call('artifacts.read', { taskId, artifact, offset: 0 });
  return stripVTControlCharacters(await text(readArtifact(broker, taskId, artifact, Math.max(0, size - lastBytes))));
}

export async function describeTail(broker: Broker, command: string, output: Output): Promise<string> {
  const tail = (await readOutput(broker, output)).trim().split('\n').slice(-TAIL_LINES).join('\n');
  return tail && lines(bold(t`The end of the output of ${oneLine(command)}`), indent(dim(tail)));
}
